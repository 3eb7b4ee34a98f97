/* A failure as one sentence. Whoever knows the cause words it; the caller decides where it shows.
 */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* A zeroed error is no error. The first failure is kept: later ones are its echoes. */
struct error {
    char text[2048];
    bool is_stop;        /* the user has stopped the work; nothing is wrong with the input */
    bool is_about_input; /* set by a step that can fail on a file or on what the user asked for */
};

/* All return false, so that a caller can `return fail(...)`. */
bool fail(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
bool fail_at_line(struct error *error, const char *path, uint64_t line, const char *format, ...)
    PRINTF_LIKE(4, 5);
bool fail_at_byte(struct error *error, const char *path, uint64_t offset, const char *format, ...)
    PRINTF_LIKE(4, 5);

static inline bool failed(const struct error *error)
{
    return error->text[0] != '\0';
}
