#include "base/scan_fixed.h"

#include "base/scan.h"

enum { MAX_EXPONENT = 9999 };

static const char *skip_digits(const char *at)
{
    while (is_digit(*at))
        at++;
    return at;
}

/* Skips an optional sign, and returns whether it was a minus. */
static bool scan_sign(const char **at)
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
    bool negative = scan_sign(&next);
    uint64_t magnitude;
    if (!scan_decimal(&next, &magnitude))
        return 0;
    *at = next;
    int64_t exponent = magnitude < MAX_EXPONENT ? (int64_t)magnitude : MAX_EXPONENT;
    return negative ? -exponent : exponent;
}

/* Reads the first `count` digits as an integer, and ignores the decimal point. The result is padded
 * with zeros if there are fewer digits, and rounded if there are more. False if it is too large. */
static bool parse_digits(const char *at, const char *end, int64_t count, int64_t *value)
{
    int64_t number = 0;
    /* The last round, with a count of 0, reads the digit that decides the rounding. */
    for (; count >= 0 && (at < end || number); count--) {
        at += at < end && *at == '.';
        int digit = at < end ? *at++ - '0' : 0;
        if (count && number >= MAX_FIXED_POINT / 10)
            return false;
        number = count ? number * 10 + digit : number + (digit >= 5);
    }
    *value = number;
    return true;
}

bool scan_fixed(const char **at, int decimals, int64_t *value)
{
    const char *first = *at;
    bool negative = scan_sign(&first);
    const char *point = skip_digits(first);
    const char *end = *point == '.' ? skip_digits(point + 1) : point;
    if (point == first && end <= point + 1)
        return false;
    const char *after = end;
    if (!parse_digits(first, end, point - first + decimals + scan_exponent(&after), value))
        return false;
    *value = negative ? -*value : *value;
    *at = after;
    return true;
}
