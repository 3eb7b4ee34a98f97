#include "base/scan_fixed.h"

#include "base/scan.h"

enum { LARGEST_EXPONENT = 9999 };

static const char *skip_digits(const char *at)
{
    while (is_digit(*at))
        at++;
    return at;
}

static bool scan_minus(const char **at)
{
    bool negative = **at == '-';
    *at += negative || **at == '+';
    return negative;
}

/* Reads an exponent such as "e-3". Returns 0 if there is none. */
static int64_t scan_exponent(const char **at)
{
    if (**at != 'e' && **at != 'E')
        return 0;
    const char *next = *at + 1;
    bool negative = scan_minus(&next);
    uint64_t size;
    if (!scan_decimal(&next, &size))
        return 0;
    *at = next;
    int64_t exponent = size < LARGEST_EXPONENT ? (int64_t)size : LARGEST_EXPONENT;
    return negative ? -exponent : exponent;
}

/* Reads the first `wanted` digits as an integer, padded with zeros and rounded by the next
 * digit. */
static bool take_digits(const char *at, const char *end, int64_t wanted, int64_t *value)
{
    int64_t number = 0;
    for (; wanted >= 0 && (at < end || number); wanted--) {
        at += at < end && *at == '.';
        int digit = at < end ? *at++ - '0' : 0;
        if (wanted && number >= LARGEST_FIXED / 10)
            return false;
        number = wanted ? number * 10 + digit : number + (digit >= 5);
    }
    *value = number;
    return true;
}

bool scan_fixed(const char **at, int decimals, int64_t *value)
{
    const char *first = *at;
    bool negative = scan_minus(&first);
    const char *point = skip_digits(first);
    const char *end = *point == '.' ? skip_digits(point + 1) : point;
    if (point == first && end <= point + 1)
        return false;
    const char *after = end;
    if (!take_digits(first, end, point - first + decimals + scan_exponent(&after), value))
        return false;
    *value = negative ? -*value : *value;
    *at = after;
    return true;
}
