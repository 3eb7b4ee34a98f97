#include "present/number.h"

#include "base/memory.h"
#include "model/values.h"
#include "study/study.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each step is a thousand of the one before. */
struct scale {
    const char *steps[7];
};

static const struct scale times = {{" ns", " us", " ms", " s"}};
static const struct scale sizes = {{" B", " kB", " MB", " GB", " TB", " PB"}};
static const struct scale counts = {{"", "k", "M", "G", "T", "P"}};

static const struct unit {
    const char *spellings[4];
    const struct scale *scale;
    double in_first_steps;
} units[] = {
    {{"seconds", "sec", "s"}, &times, 1e9},
    {{"milliseconds", "msec", "ms"}, &times, 1e6},
    {{"microseconds", "usec", "us"}, &times, 1e3},
    {{"nanoseconds", "nsec", "ns"}, &times, 1},
    {{"bytes", "B"}, &sizes, 1},
};

static const struct unit *unit_spelt(const char *spelling)
{
    for (size_t i = 0; spelling && i < COUNT_OF(units); i++)
        for (const char *const *each = units[i].spellings; *each; each++)
            if (strcmp(*each, spelling) == 0)
                return &units[i];
    return NULL;
}

bool number_has_scaled_unit(const struct metric *metric)
{
    return unit_spelt(metric->unit) != NULL;
}

const char *number_unit_to_name(const struct metric *metric)
{
    bool telling = metric->unit && !unit_spelt(metric->unit) && !strstr(metric->name, metric->unit);
    return telling ? metric->unit : NULL;
}

PRINTF_LIKE(1, 2) static struct number printed(const char *format, ...)
{
    struct number number;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(number.text, sizeof number.text, format, arguments);
    va_end(arguments);
    return number;
}

struct number number_short(double value, const char *spelling)
{
    if (!isfinite(value))
        return printed("?");
    if (fabs(value) < DBL_MIN)
        return printed("0");
    const struct unit *unit = unit_spelt(spelling);
    const char *const *step = (unit ? unit->scale : &counts)->steps;
    value *= unit ? unit->in_first_steps : 1;
    /* Plain counts keep all their digits for as long as those fit. */
    if (!unit && fabs(value) < 1e5 && value == round(value))
        return printed("%.0f", value);
    for (; fabs(value) >= 999.95 && step[1]; step++)
        value /= 1000;

    double size = fabs(value);
    if (size >= 999999.5 || size < 0.00995)
        return printed("%.1e%s", value, *step);
    bool whole_bytes = step == sizes.steps && value == round(value);
    int decimals = size >= 999.95 || whole_bytes ? 0 : size >= 99.995 ? 1 : size >= 9.9995 ? 2 : 3;
    return printed("%.*f%s", decimals, value, *step);
}

struct number number_exact(double value)
{
    if (!isfinite(value))
        return printed("%s", "");
    if (value == trunc(value) && fabs(value) < 0x1p63)
        return printed("%lld", (long long)value);
    struct number number = printed("%.15g", value);
    return strtod(number.text, NULL) == value ? number : printed("%.17g", value);
}

struct number number_percent(double fraction)
{
    if (!isfinite(fraction))
        return printed("%s", "");
    if (fabs(fraction) >= 99.995)
        return printed("%s", fraction > 0 ? ">9999%" : "<-999%");
    return printed("%.*f%%", fabs(fraction) < 9.9995 ? 1 : 0, 100 * fraction);
}

struct number number_of_cell(const struct view *view, const struct row *row, uint32_t column)
{
    double value = row->values[column];
    bool is_calls = column == CALLS_COLUMN;
    /* A cost that a graph cannot know must not pass for none. */
    bool matters = !is_calls && view->study->roles.items[column_metric(column)].adds_up;
    if (fabs(value) < DBL_MIN || (isnan(value) && !matters))
        return printed("%s", "");
    const char *unit = is_calls ? NULL : view->study->metrics.items[column_metric(column)].unit;
    return printed("%s%s%s", row_is_estimated(view, row, column) ? "~" : "",
                   study_is_change(view->study, column) && value > 0 ? "+" : "",
                   number_short(is_calls && value >= 0.95 ? round(value) : value, unit).text);
}

struct number percent_of_cell(const struct view *view, const struct row *row, uint32_t column)
{
    double value = row->values[column];
    double fraction = fabs(value) < DBL_MIN ? NAN : value / study_percent_base(view->study, column);
    return printed("%s%s",
                   study_is_change(view->study, column) && fraction > 0 && fraction < 99.995 ? "+"
                                                                                             : "",
                   number_percent(fraction).text);
}
