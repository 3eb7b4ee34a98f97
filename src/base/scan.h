/* Reading words and numbers from NUL-terminated text, whatever the locale.
 * A scan_ function moves *at past what it read; when it fails, it leaves *at alone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

/* The size of the text without the blanks at its end. */
size_t trimmed_size(const char *text, size_t size);

static inline bool scan_literal(const char **at, const char *literal)
{
    const char *next = *at;
    while (*literal)
        if (*next++ != *literal++)
            return false;
    *at = next;
    return true;
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return scan_literal(&text, prefix);
}

bool ends_with(const char *text, const char *suffix);

/* Both read digits only: no blanks, sign or prefix. They fail if the number exceeds 64 bits. */
bool scan_decimal(const char **at, uint64_t *value);
bool scan_hex(const char **at, uint64_t *value);

/* Reads a finite decimal number with an optional sign, fraction and exponent. It fails on "nan",
 * and reads only the 0 of "0x10". */
bool scan_real(const char **at, double *value);
