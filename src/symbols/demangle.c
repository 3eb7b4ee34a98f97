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
int __gcclibcxx_demangle_callback(const char *mangled,
                                  void (*callback)(const char *, size_t, void *), void *state);

struct output {
    char *text;
    size_t size;
    jmp_buf too_long;
};

/* Collects the output, and jumps out if it grows too long: a short name can double with each
 * back-reference. The demangler allocates nothing, so the jump leaks nothing. */
static void append_piece(const char *piece, size_t size, void *state)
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
    return __gcclibcxx_demangle_callback(mangled, append_piece, output) == 0;
}

static char *demangle_cxx(const char *mangled)
{
    struct output output = {0};
    if (demangle_into(&output, mangled))
        return output.text;
    free(output.text);
    return NULL;
}
#else
char *__cxa_demangle(const char *mangled, char *buffer, size_t *size, int *status);

static char *demangle_cxx(const char *mangled)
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
    char *demangled = name[1] == 'R' ? demangle_rust(mangled) : demangle_cxx(mangled);
    char *with_version = format_text("%s%s", demangled ? demangled : mangled, name + size);
    free(demangled);
    free(mangled);
    return with_version;
}
