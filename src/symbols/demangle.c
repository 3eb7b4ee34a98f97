#include "symbols/demangle.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/scan.h"
#include "symbols/demangle_rust.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* The C++ runtime's demanglers are declared here, since their headers are not C. */
#ifdef HAVE_DEMANGLE_CALLBACK
int __gcclibcxx_demangle_callback(const char *mangled, void (*take)(const char *, size_t, void *),
                                  void *state);

struct output {
    char *text;
    size_t size;
    jmp_buf too_long;
};

/* Collects the output, and jumps out if it grows too long: a short name can double with each
 * back-reference. The demangler allocates nothing, so the jump leaks nothing. */
static void take(const char *piece, size_t size, void *state)
{
    struct output *output = state;
    if (output->size + size > LIMIT_NAME_BYTES)
        longjmp(output->too_long, 1);
    output->text = reallocate(output->text, output->size + size + 1, 1);
    *(char *)mempcpy(output->text + output->size, piece, size) = '\0';
    output->size += size;
}

static bool demangle_into(struct output *output, const char *mangled)
{
    if (setjmp(output->too_long))
        return false;
    return __gcclibcxx_demangle_callback(mangled, take, output) == 0;
}

static char *demangled_or_null(const char *mangled)
{
    struct output output = {0};
    if (demangle_into(&output, mangled))
        return output.text;
    free(output.text);
    return NULL;
}
#else
char *__cxa_demangle(const char *mangled, char *buffer, size_t *size, int *status);

static char *demangled_or_null(const char *mangled)
{
    int status;
    return __cxa_demangle(mangled, NULL, NULL, &status);
}
#endif

bool looks_mangled(const char *name)
{
    return starts_with(name, "_Z") || starts_with(name, "_R");
}

char *demangle(const char *name)
{
    /* The demangler also accepts bare type codes, so it would turn a C function `f` into
     * `float`. */
    if (!looks_mangled(name))
        return format_text("%s", name);

    size_t size = strcspn(name, "@");
    char *mangled = format_text("%.*s", (int)size, name);
    char *plain = name[1] == 'R' ? demangle_rust(mangled) : demangled_or_null(mangled);
    char *whole = format_text("%s%s", plain ? plain : mangled, name + size);
    free(plain);
    free(mangled);
    return whole;
}
