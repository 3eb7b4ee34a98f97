#include "base/scan.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t trimmed_size(const char *text, size_t size)
{
    while (size && is_blank(text[size - 1]))
        size--;
    return size;
}

bool ends_with(const char *text, const char *suffix)
{
    size_t size = strlen(text);
    size_t suffix_size = strlen(suffix);
    return size >= suffix_size && strcmp(text + size - suffix_size, suffix) == 0;
}

/* Returns the value of a hexadecimal digit in either case, or 16 for any other character. */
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

/* A fast path for numbers like 1.13528e+11. If the digits and the power of ten are both exact as
 * doubles, one multiplication or division gives the same result as strtod. */
static bool scan_short_real(const char **at, double *value)
{
    enum { MAX_DIGITS = 19, MANTISSA_BITS = 53 };
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char *next = *at;
    const char *point = NULL;
    uint64_t digits = 0;
    for (; is_digit(*next) || (*next == '.' && !point); next++) {
        if (*next == '.')
            point = next;
        else
            digits = 10 * digits + (uint64_t)(*next - '0');
    }
    if (!is_digit(**at) || next - *at > MAX_DIGITS || digits >> MANTISSA_BITS)
        return false;

    ptrdiff_t exponent = point ? point + 1 - next : 0;
    if (*next == 'e' || *next == 'E') {
        bool negative = next[1] == '-';
        uint64_t magnitude;
        next += 1 + (negative || next[1] == '+');
        if (!scan_decimal(&next, &magnitude) || magnitude >= COUNT_OF(powers))
            return false;
        exponent += negative ? -(ptrdiff_t)magnitude : (ptrdiff_t)magnitude;
    }
    if (-exponent >= (ptrdiff_t)COUNT_OF(powers))
        return false;
    *value = exponent < 0 ? (double)digits / powers[-exponent] : (double)digits * powers[exponent];
    *at = next;
    return true;
}

bool scan_real(const char **at, double *value)
{
    /* Most costs are whole numbers, and strtod is several times slower than a digit loop. */
    const char *next = *at;
    uint64_t integer;
    if (scan_decimal(&next, &integer) && *next != '.' && *next != 'e' && *next != 'E') {
        *at = next;
        *value = (double)integer;
        return true;
    }
    if (scan_short_real(at, value))
        return true;

    const char *digits = *at + (**at == '-' || **at == '+');
    /* strtod would also accept blanks, "nan", "inf" and hexadecimal numbers. */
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
