#include "symbols/demangle.h"

#include "base/memory.h"
#include "base/scan.h"

#include <stdlib.h>
#include <string.h>

/* The C++ ABI's own demangler. Its header is not C. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *size, int *status);

char *demangle(const char *name)
{
    /* Asked about a C function `f`, the demangler answers `float`. */
    if (!starts_with(name, "_Z"))
        return format_text("%s", name);

    size_t size = strcspn(name, "@");
    char *mangled = format_text("%.*s", (int)size, name);
    int status;
    char *plain = __cxa_demangle(mangled, NULL, NULL, &status);
    char *whole = format_text("%s%s", plain ? plain : mangled, name + size);
    free(plain);
    free(mangled);
    return whole;
}
