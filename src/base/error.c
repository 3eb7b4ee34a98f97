#include "base/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

PRINTF_LIKE(2, 0) static void append(struct error *error, const char *format, va_list arguments)
{
    size_t used = strlen(error->text);
    vsnprintf(error->text + used, sizeof error->text - used, format, arguments);
}

bool fail(struct error *error, const char *format, ...)
{
    if (failed(error))
        return false;
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_at_line(struct error *error, const char *path, uint64_t line, const char *format, ...)
{
    if (failed(error))
        return false;
    fail(error, "%s:%" PRIu64 ": ", path, line);
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_at_byte(struct error *error, const char *path, uint64_t offset, const char *format, ...)
{
    if (failed(error))
        return false;
    fail(error, "%s: byte %" PRIu64 ": ", path, offset);
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
    return false;
}
