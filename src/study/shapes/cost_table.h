/* Reads slots' costs into a table, so that one piece of arithmetic serves both a row's metrics and
 * a metric's threads. A table holds each column's lanes together. */
#pragma once

#include "model/threads/few_threads.h"
#include "model/values.h"
#include "study/run.h"

/* The threads that turned out to have a cost. A further lane stands for all that have none. */
struct sparse_threads {
    struct few_threads threads;
    bool overflows; /* and so the table is of no use */
};

struct cost_reader {
    const struct run *run;
    size_t per_column;   /* 1 for the run's own values, or the number of threads */
    size_t metric_count; /* in the table */
    /* Across threads: the profile's metrics that the table holds. NULL: all, for the run. */
    const uint32_t *metrics;
    const struct progress *progress;
    struct error *error;
    struct sparse_threads *few; /* if the lanes are only those of some threads */
};

enum { TAKE_CALLS = 1, TAKE_INCLUSIVE = 2, TAKE_EXCLUSIVE = 4, TAKE_ALL = 7 };

static inline unsigned take_of(uint32_t column)
{
    if (column == CALLS_COLUMN)
        return TAKE_CALLS;
    return column_side(column) == INCLUSIVE ? TAKE_INCLUSIVE : TAKE_EXCLUSIVE;
}

static inline struct cost_reader cost_reader_for(const struct run *run)
{
    return (struct cost_reader){run, 1, .metric_count = run->profile->metrics.count};
}

static inline size_t cost_table_size(const struct cost_reader *reader)
{
    return column_count(reader->metric_count) * reader->per_column;
}

static inline double *cost_table_column(const struct cost_reader *reader, double *table,
                                        size_t metric, enum side side)
{
    return table + column_of(metric, side) * reader->per_column;
}

/* No costs, and calls unknown. */
void cost_table_clear(const struct cost_reader *reader, double *table);
double *cost_table_new(const struct cost_reader *reader);

void cost_table_add(const struct cost_reader *reader, uint32_t slot, unsigned take, double *table);
void cost_table_fill(const struct cost_reader *reader, double *table, enum side side, double value);
void cost_table_add_exclusive_to_inclusive(const struct cost_reader *reader, double *table);
