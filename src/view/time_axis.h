/* A range of time, divided evenly into columns. */
#pragma once

#include "model/time/times.h"

struct time_axis {
    struct time_range range; /* not empty */
    uint32_t columns;        /* at least one */
};

struct time_range axis_column_range(struct time_axis axis, uint32_t column);
/* Returns the column that holds the moment, or the nearest one if the moment is outside the
 * range. */
uint32_t axis_column_at(struct time_axis axis, int64_t moment);

/* Returns the time from the start of column `first` to the end of column `last`, with both rounded
 * to few digits. If it reaches the end of the run, its `to` is that of ALL_TIME. */
struct time_range axis_round_range(struct time_axis axis, uint32_t first, uint32_t last,
                                   int64_t run_duration);

/* Returns the shortest duration of 1, 2, 5, 10, 20, ... nanoseconds that is at least this many
 * columns wide. */
int64_t axis_round_step(struct time_axis axis, uint32_t columns);

/* These return the range after zooming or scrolling, kept within the run. A zoom multiplies the
 * length of the range by `factor`, and keeps `moment` in its column where it can. */
struct time_range axis_zoomed(struct time_axis axis, int64_t moment, double factor,
                              int64_t run_duration);
struct time_range axis_moved(struct time_axis axis, int columns, int64_t run_duration);
