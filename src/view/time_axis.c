#include "view/time_axis.h"

#include <math.h>

static int64_t axis_length(struct time_axis axis)
{
    return axis.range.to - axis.range.from;
}

static int64_t column_start(struct time_axis axis, uint32_t column)
{
    int64_t span = axis_length(axis);
    /* This is span * column / columns, split so that the product cannot overflow. */
    return axis.range.from + span / axis.columns * column +
           span % axis.columns * column / axis.columns;
}

struct time_range axis_column_range(struct time_axis axis, uint32_t column)
{
    return (struct time_range){column_start(axis, column), column_start(axis, column + 1)};
}

uint32_t axis_column_at(struct time_axis axis, int64_t moment)
{
    uint32_t low = 0;
    for (uint32_t high = axis.columns - 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (column_start(axis, middle + 1) <= moment)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Rounds to a multiple of the largest power of ten that is at most half a column wide. The unit is
 * at least a nanosecond. */
static int64_t rounded_column_start(struct time_axis axis, uint32_t column)
{
    int64_t unit = 1;
    while (unit <= axis_length(axis) / axis.columns / 20)
        unit *= 10;
    int64_t moment = column_start(axis, column);
    return moment - moment % unit + (moment % unit > unit / 2 ? unit : 0);
}

struct time_range axis_round_range(struct time_axis axis, uint32_t first, uint32_t last,
                                   int64_t run_duration)
{
    return (struct time_range){rounded_column_start(axis, first),
                               column_start(axis, last + 1) >= run_duration
                                   ? ALL_TIME.to
                                   : rounded_column_start(axis, last + 1)};
}

int64_t axis_round_step(struct time_axis axis, uint32_t columns)
{
    double min_step = (double)axis_length(axis) / axis.columns * columns;
    int64_t power = 1;
    while (5 * (double)power < min_step && power <= INT64_MAX / 50)
        power *= 10;
    return (double)power >= min_step       ? power
           : 2 * (double)power >= min_step ? 2 * power
                                           : 5 * power;
}

static struct time_range range_within_run(double from, int64_t span, int64_t run_duration)
{
    int64_t start = from <= 0                               ? 0
                    : from >= (double)(run_duration - span) ? run_duration - span
                                                            : (int64_t)from;
    start = start > 0 ? start : 0;
    return (struct time_range){start, start + span};
}

struct time_range axis_zoomed(struct time_axis axis, int64_t moment, double factor,
                              int64_t run_duration)
{
    /* A column is at least a nanosecond wide, and a range of nearly the whole run becomes all of
     * it. */
    double span = fmax((double)axis_length(axis) * factor, axis.columns);
    if (span >= 0.99 * (double)run_duration)
        return (struct time_range){0, run_duration > 0 ? run_duration : 1};
    double fraction_before = (double)(moment - axis.range.from) / (double)axis_length(axis);
    return range_within_run((double)moment - fraction_before * span, (int64_t)span, run_duration);
}

struct time_range axis_moved(struct time_axis axis, int columns, int64_t run_duration)
{
    double distance = (double)axis_length(axis) / axis.columns * columns;
    return range_within_run((double)axis.range.from + distance, axis_length(axis), run_duration);
}
