/* A profile's names may hold any bytes. These functions make them safe to print. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* A new string in which each byte that is not UTF-8 has become U+FFFD. */
char *text_valid(const char *text);

/* The same, but control characters are replaced too, so the text cannot command a terminal. */
char *text_inert(const char *text);

/* If valid UTF-8 has a control character or a bidirectional mark here, returns its size in bytes
 * and stores its code point in `code`. Otherwise returns 0. */
size_t text_control_at(const char *at, unsigned *code);

/* The columns that the result of text_inert takes on a terminal. If the locale cannot decode it,
 * each byte counts as one. */
int text_width(const char *text);

/* Either may be NULL, which equals only itself. */
static inline bool texts_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}
