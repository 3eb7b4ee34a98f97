/* Reads slots' costs into a table, so that one piece of arithmetic serves both a row's metrics and
 * a metric's threads. A table holds each column's lanes together. */
#pragma once

#include "view/run.h"

struct gauge {
    const struct run *run;
    size_t lanes;        /* 1 for the run's own values, or the number of threads */
    size_t metric_count; /* in the table */
    /* Across threads: the profile's metrics that the table holds. NULL: all, for the run. */
    const uint32_t *metrics;
    const struct progress *progress;
    struct error *error;
};

enum { TAKE_CALLS = 1, TAKE_INCLUSIVE = 2, TAKE_EXCLUSIVE = 4, TAKE_ALL = 7 };

static inline unsigned take_of(uint32_t column)
{
    if (column == CALLS_COLUMN)
        return TAKE_CALLS;
    return column_side(column) == INCLUSIVE ? TAKE_INCLUSIVE : TAKE_EXCLUSIVE;
}

static inline struct gauge gauge_for(const struct run *run)
{
    return (struct gauge){run, 1, .metric_count = run->profile->metrics.count};
}

static inline size_t gauge_size(const struct gauge *gauge)
{
    return column_count(gauge->metric_count) * gauge->lanes;
}

static inline double *gauge_lanes(const struct gauge *gauge, double *table, size_t metric,
                                  enum side side)
{
    return table + column_of(metric, side) * gauge->lanes;
}

/* No costs, and calls unknown. */
void gauge_clear(const struct gauge *gauge, double *table);
double *gauge_new_table(const struct gauge *gauge);

void gauge_add(const struct gauge *gauge, uint32_t slot, unsigned take, double *table);
void gauge_fill(const struct gauge *gauge, double *table, enum side side, double value);
void gauge_add_exclusive_to_inclusive(const struct gauge *gauge, double *table);
