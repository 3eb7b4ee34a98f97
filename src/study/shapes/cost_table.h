/* Reads the costs of slots into a table. For a row, the table has one value in each column. For a
 * plot, it has one value for each thread in each column. The same arithmetic serves both, so a plot
 * cannot disagree with its row. */
#pragma once

#include "model/threads/few_threads.h"
#include "model/values.h"
#include "study/run.h"

/* Lets a table by thread store values only for the few threads that have a cost. Each column then
 * has FEW_THREADS entries for the threads in `threads`, and one last entry that stands for all
 * threads without a cost. */
struct sparse_threads {
    struct few_threads threads;
    bool overflows; /* too many threads had a cost, so the table is invalid */
};

struct cost_reader {
    const struct run *run;
    size_t per_column;   /* values in a column: 1, the thread count, or FEW_THREADS + 1 */
    size_t metric_count; /* in the table */
    /* For a table by thread, the profile's metrics that it holds. NULL for a row, which holds
     * all. */
    const uint32_t *metrics;
    const struct progress *progress;
    struct error *error;
    struct sparse_threads *sparse; /* NULL if the table has a value for every thread */
};

/* The bits of a mask that says which columns of a slot cost_table_add reads. */
enum { READ_CALLS = 1, READ_INCLUSIVE = 2, READ_EXCLUSIVE = 4, READ_ALL_COLUMNS = 7 };

static inline unsigned column_read_bit(uint32_t column)
{
    if (column == CALLS_COLUMN)
        return READ_CALLS;
    return column_side(column) == INCLUSIVE ? READ_INCLUSIVE : READ_EXCLUSIVE;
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
    return table + column_index(metric, side) * reader->per_column;
}

/* Sets all costs to 0. The calls become unknown (NaN) in the table of a row, and 0 in a table by
 * thread. */
void cost_table_clear(const struct cost_reader *reader, double *table);
/* Returns a cleared table, which the caller frees. */
double *cost_table_new(const struct cost_reader *reader);

/* Adds the slot's values to the table, in the columns that `mask` selects. */
void cost_table_add(const struct cost_reader *reader, uint32_t slot, unsigned mask, double *table);
/* Sets one side of every metric to `value`. */
void cost_table_fill(const struct cost_reader *reader, double *table, enum side side, double value);
void cost_table_add_exclusive_to_inclusive(const struct cost_reader *reader, double *table);
