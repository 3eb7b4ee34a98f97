#include "present/number.h"

#include "base/memory.h"
#include "model/unit.h"
#include "model/values.h"
#include "study/study.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each unit is a thousand times the one before. */
struct scale {
    const char *suffixes[7];
};

static const struct scale times = {{" ns", " us", " ms", " s"}};
static const struct scale sizes = {{" B", " kB", " MB", " GB", " TB", " PB"}};
static const struct scale counts = {{"", "k", "M", "G", "T", "P"}};

static const struct scale *const scales[] = {
    [DIMENSION_UNITLESS] = &counts, [DIMENSION_TIME] = &times, [DIMENSION_BYTES] = &sizes};

enum { DEFAULT_DIGITS = 4 };

/* From this fraction on, a percentage would need a fifth digit. */
#define HUGE_FRACTION 99.995

bool number_has_scaled_unit(const struct metric *metric)
{
    return unit_parse(metric->unit).dimension != DIMENSION_UNITLESS;
}

const char *number_heading_unit(const struct metric *metric)
{
    bool is_needed =
        metric->unit && !number_has_scaled_unit(metric) && !strstr(metric->name, metric->unit);
    return is_needed ? metric->unit : NULL;
}

PRINTF_LIKE(1, 2) static struct number format_number(const char *format, ...)
{
    struct number number;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(number.text, sizeof number.text, format, arguments);
    va_end(arguments);
    return number;
}

struct number number_with_digits(double value, const char *unit_name, int digits)
{
    if (!isfinite(value))
        return format_number("?");
    if (fabs(value) < DBL_MIN)
        return format_number("0");
    struct unit unit = unit_parse(unit_name);
    const char *const *suffix = scales[unit.dimension]->suffixes;
    value *= unit.size;
    /* Counts below 100,000 are printed in full. So are fractional counts from 1000 on, such as
     * means, unless fewer digits were asked for. */
    bool is_whole = value == round(value) || (fabs(value) >= 1000 && digits >= DEFAULT_DIGITS);
    if (unit.dimension == DIMENSION_UNITLESS && fabs(round(value)) < 1e5 && is_whole)
        return format_number("%.0f", value);
    /* From this fraction of a power of ten on, printf would round up to that power. */
    double carry = digits < DEFAULT_DIGITS ? 0.9995 : 0.99995;
    for (; fabs(value) >= 1000 * carry && suffix[1]; suffix++)
        value /= 1000;

    double magnitude = fabs(value);
    if (magnitude >= 999999.5 || magnitude < 0.00995)
        return format_number("%.*e%s", digits > 2, value, *suffix);
    bool whole_bytes = suffix == sizes.suffixes && value == round(value);
    int decimals = magnitude >= 999.95 || whole_bytes ? 0
                   : magnitude >= 100 * carry         ? 1
                   : magnitude >= 10 * carry          ? 2
                                                      : 3;
    decimals -= DEFAULT_DIGITS - digits;
    return format_number("%.*f%s", decimals > 0 ? decimals : 0, value, *suffix);
}

struct number number_short(double value, const char *unit_name)
{
    return number_with_digits(value, unit_name, DEFAULT_DIGITS);
}

struct number number_exact(double value)
{
    if (!isfinite(value))
        return format_number("%s", "");
    if (value == trunc(value) && fabs(value) < 0x1p63)
        return format_number("%lld", (long long)value);
    struct number number = format_number("%.15g", value);
    return strtod(number.text, NULL) == value ? number : format_number("%.17g", value);
}

struct number number_percent(double fraction)
{
    if (!isfinite(fraction))
        return format_number("%s", "");
    if (fabs(fraction) >= HUGE_FRACTION)
        return format_number("%s", fraction > 0 ? ">9999%" : "<-999%");
    return format_number("%.*f%%", fabs(fraction) < 9.9995 ? 1 : 0, 100 * fraction);
}

struct number number_whole_percent(double fraction)
{
    const double rounds_to_100 = 0.9995;
    return isfinite(fraction)
               ? format_number("%.0f%%", fmin(fraction < rounds_to_100 ? 99 : 999, 100 * fraction))
               : format_number("%s", "");
}

static struct number cell_with_digits(const struct view *view, const struct row *row,
                                      uint32_t column, int digits)
{
    double value = row->values[column];
    bool is_calls = column == CALLS_COLUMN;
    /* A cost that a graph cannot know is shown as "?", because a blank would mean zero. */
    bool is_cost = !is_calls && view->study->infos.items[column_metric(column)].adds_up;
    if (fabs(value) < DBL_MIN || (isnan(value) && !is_cost))
        return format_number("%s", "");
    const char *unit = is_calls ? NULL : view->study->metrics.items[column_metric(column)].unit;
    /* A graph's estimated calls may be fractions, which are shown only below about one call. */
    double shown = is_calls && value >= 0.95 ? round(value) : value;
    return format_number("%s%s%s", row_is_estimated(view, row, column) ? "~" : "",
                         study_is_change(view->study, column) && value > 0 ? "+" : "",
                         number_with_digits(shown, unit, digits).text);
}

struct number number_of_cell(const struct view *view, const struct row *row, uint32_t column)
{
    return cell_with_digits(view, row, column, DEFAULT_DIGITS);
}

struct number number_of_cell_within(const struct view *view, const struct row *row, uint32_t column,
                                    int width)
{
    struct number number = number_of_cell(view, row, column);
    for (int digits = DEFAULT_DIGITS - 1; digits > 1 && (int)strlen(number.text) > width; digits--)
        number = cell_with_digits(view, row, column, digits);
    return number;
}

static double fraction_of_cell(const struct view *view, const struct row *row, uint32_t column)
{
    double value = row->values[column];
    return fabs(value) < DBL_MIN ? NAN : value / study_percent_base(view->study, column);
}

struct number percent_of_cell(const struct view *view, const struct row *row, uint32_t column)
{
    double fraction = fraction_of_cell(view, row, column);
    bool has_sign =
        study_is_change(view->study, column) && fraction > 0 && fraction < HUGE_FRACTION;
    return format_number("%s%s", has_sign ? "+" : "", number_percent(fraction).text);
}

struct number percent_of_cell_within(const struct view *view, const struct row *row,
                                     uint32_t column, int width)
{
    struct number percent = percent_of_cell(view, row, column);
    if ((int)strlen(percent.text) <= width)
        return percent;
    return format_number("%s%.0f%%", percent.text[0] == '+' ? "+" : "",
                         100 * fraction_of_cell(view, row, column));
}
