/* A failure, as one sentence. The function that knows the cause writes it, and its caller decides
 * where to show it. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* A zeroed error is no error. Only the first failure is kept, since later ones follow from it. */
struct error {
    char text[2048];
    bool stopped_by_user; /* the user has stopped the work; nothing is wrong with the input */
    /* For work after loading: reading a profile failed, and the options are not at fault. This
     * decides the exit status. */
    bool is_about_input;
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
