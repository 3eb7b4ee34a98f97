/* A range of time, divided evenly into columns. */
#pragma once

#include "model/time/times.h"

struct time_axis {
    struct time_range range; /* not empty */
    uint32_t columns;        /* at least one */
};

struct time_range axis_column(struct time_axis axis, uint32_t column);
/* The nearest one, for a moment outside. */
uint32_t axis_column_at(struct time_axis axis, int64_t moment);

/* The columns from `first` to `last`, with ends that are round numbers. An end of the run, which is
 * this long, is left open. */
struct time_range axis_round_range(struct time_axis axis, uint32_t first, uint32_t last,
                                   int64_t length);

/* The least of 1, 2, 5, 10, 20 and so on that is at least this many columns wide. */
int64_t axis_round_step(struct time_axis axis, uint32_t columns);

/* Each keeps the range within a run of this length. A zoom keeps the moment where it is. */
struct time_range axis_zoomed(struct time_axis axis, int64_t moment, double factor, int64_t length);
struct time_range axis_moved(struct time_axis axis, int columns, int64_t length);
