#include "study/shapes/cost_table.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "model/threads/threads.h"

#include <math.h>
#include <string.h>

void cost_table_clear(const struct cost_reader *reader, double *table)
{
    memset(table, 0, cost_table_size(reader) * sizeof *table);
    if (!reader->metrics)
        table[CALLS_COLUMN] = NAN;
}

double *cost_table_new(const struct cost_reader *reader)
{
    double *table = reallocate(NULL, cost_table_size(reader), sizeof *table);
    cost_table_clear(reader, table);
    return table;
}

static void add_by_thread(const struct cost_reader *reader, uint32_t slot, unsigned mask,
                          double *table)
{
    const struct profile *profile = reader->run->profile;
    progress_report(reader->progress, "reading threads", -1, reader->error);
    for (uint32_t column = 0; column < column_count(reader->metric_count); column++) {
        if (!(mask & column_read_bit(column)) || failed(reader->error))
            continue;
        uint32_t stored_column =
            column == CALLS_COLUMN
                ? column
                : column_index(reader->metrics[column_metric(column)], column_side(column));
        double *sums = table + column * reader->per_column;
        if (reader->sparse)
            reader->sparse->overflows =
                reader->sparse->overflows ||
                !profile->threads.add_per_thread_few(profile->threads.state, slot, stored_column,
                                                     &reader->sparse->threads, sums);
        else if (profile->threads.reader)
            threads_add_per_thread(&profile->threads, slot, stored_column, sums, reader->progress,
                                   reader->error);
        else
            *sums += values_get(&profile->values, slot, stored_column);
    }
}

void cost_table_add(const struct cost_reader *reader, uint32_t slot, unsigned mask, double *table)
{
    if (reader->metrics) {
        add_by_thread(reader, slot, mask, table);
        return;
    }
    values_each (cell, reader->run->values, slot) {
        if (mask != READ_ALL_COLUMNS && !(mask & column_read_bit(cell.column)))
            continue;
        if (cell.column == CALLS_COLUMN && isnan(table[CALLS_COLUMN]))
            table[CALLS_COLUMN] = 0;
        table[cell.column] += cell.value;
    }
}

void cost_table_fill(const struct cost_reader *reader, double *table, enum side side, double value)
{
    for (size_t metric = 0; metric < reader->metric_count; metric++)
        for (size_t i = 0; i < reader->per_column; i++)
            cost_table_column(reader, table, metric, side)[i] = value;
}

void cost_table_add_exclusive_to_inclusive(const struct cost_reader *reader, double *table)
{
    for (size_t metric = 0; metric < reader->metric_count; metric++)
        for (size_t i = 0; i < reader->per_column; i++)
            cost_table_column(reader, table, metric, INCLUSIVE)[i] +=
                cost_table_column(reader, table, metric, EXCLUSIVE)[i];
}
