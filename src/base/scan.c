#include "base/scan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t trimmed_size(const char *text, size_t size)
{
    while (size && is_blank(text[size - 1]))
        size--;
    return size;
}

bool starts_with(const char *text, const char *prefix)
{
    return scan_literal(&text, prefix);
}

bool ends_with(const char *text, const char *suffix)
{
    size_t size = strlen(text);
    size_t suffix_size = strlen(suffix);
    return size >= suffix_size && strcmp(text + size - suffix_size, suffix) == 0;
}

bool scan_literal(const char **at, const char *literal)
{
    const char *next = *at;
    while (*literal)
        if (*next++ != *literal++)
            return false;
    *at = next;
    return true;
}

static unsigned digit_value(char c)
{
    if (is_digit(c))
        return (unsigned)(c - '0');
    unsigned letter = ((unsigned char)c | 0x20U) - 'a';
    return letter < 6 ? 10 + letter : 16;
}

static inline bool scan_digits(const char **at, unsigned base, uint64_t *value)
{
    const char *next = *at;
    uint64_t sum = 0;
    for (unsigned digit; (digit = digit_value(*next)) < base; next++)
        if (__builtin_mul_overflow(sum, base, &sum) || __builtin_add_overflow(sum, digit, &sum))
            return false;
    if (next == *at)
        return false;
    *at = next;
    *value = sum;
    return true;
}

bool scan_decimal(const char **at, uint64_t *value)
{
    return scan_digits(at, 10, value);
}

bool scan_hex(const char **at, uint64_t *value)
{
    return scan_digits(at, 16, value);
}

bool scan_real(const char **at, double *value)
{
    /* Most costs are whole numbers, and strtod is several times slower than a digit loop. */
    const char *next = *at;
    uint64_t whole;
    if (scan_decimal(&next, &whole) && *next != '.' && *next != 'e' && *next != 'E') {
        *at = next;
        *value = (double)whole;
        return true;
    }

    const char *digits = *at + (**at == '-' || **at == '+');
    if (!is_digit(digits[*digits == '.']) || (digits[0] == '0' && (digits[1] | 0x20) == 'x'))
        return false;
    char *end;
    double real = strtod(*at, &end);
    if (!isfinite(real))
        return false;
    *at = end;
    *value = real;
    return true;
}
