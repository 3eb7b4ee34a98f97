/* A profile's names may hold any bytes. These functions make them safe to print. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* Returns a new string in which each byte that is not valid UTF-8 is replaced by U+FFFD. */
char *text_to_valid_utf8(const char *text);

/* Like text_to_valid_utf8, but also replaces control characters, so the text cannot control a
 * terminal. */
char *text_sanitize(const char *text);

/* If a control character, a line or paragraph separator or a bidirectional control starts at `at`,
 * returns its size in bytes and stores its code point in `code`. Otherwise returns 0. The text must
 * be valid UTF-8. */
size_t text_control_at(const char *at, unsigned *code);

/* Returns the width in terminal columns of a text from text_sanitize. If the locale cannot decode
 * or print the text, each byte counts as one column. */
int text_width(const char *text);

/* Either may be NULL, which equals only itself. */
static inline bool texts_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}
