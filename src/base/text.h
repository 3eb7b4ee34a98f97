/* A profile's text is whatever bytes its writer copied. These make it safe to print. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* A new string in which each byte that is not UTF-8 has become U+FFFD. */
char *text_valid(const char *text);

/* The same, with U+FFFD also for whatever a terminal would obey rather than show. */
char *text_inert(const char *text);

/* The size of a control character or a mark of writing direction at this place in valid UTF-8,
 * or 0. `code` gets its number. */
size_t text_control_at(const char *at, unsigned *code);

/* The columns that inert text takes on a terminal; its bytes, if the locale cannot tell. */
int text_width(const char *text);

/* Either may be NULL, which equals only itself. */
static inline bool texts_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}
