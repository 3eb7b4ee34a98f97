#include "view/gauge.h"

#include <math.h>

void gauge_clear(const struct gauge *gauge, double *table)
{
    memset(table, 0, gauge_size(gauge) * sizeof *table);
    if (!gauge->metrics)
        table[CALLS_COLUMN] = NAN;
}

double *gauge_new_table(const struct gauge *gauge)
{
    double *table = reallocate(NULL, gauge_size(gauge), sizeof *table);
    gauge_clear(gauge, table);
    return table;
}

static void add_across(const struct gauge *gauge, uint32_t slot, unsigned take, double *table)
{
    const struct profile *profile = gauge->run->profile;
    progress_goes_on(gauge->progress, "reading threads", -1, gauge->error);
    for (uint32_t column = 0; column < column_count(gauge->metric_count); column++) {
        if (!(take & take_of(column)) || failed(gauge->error))
            continue;
        uint32_t stored = column == CALLS_COLUMN ? column
                                                 : column_of(gauge->metrics[column_metric(column)],
                                                             column_side(column));
        double *lanes = table + column * gauge->lanes;
        if (profile->threads.reader)
            profile->threads.reader->add_across(profile->threads.state, slot, stored, lanes,
                                                gauge->error);
        else
            *lanes += values_get(&profile->values, slot, stored);
    }
}

void gauge_add(const struct gauge *gauge, uint32_t slot, unsigned take, double *table)
{
    if (gauge->metrics) {
        add_across(gauge, slot, take, table);
        return;
    }
    struct cells cells = values_of(gauge->run->values, slot);
    for (size_t i = 0; i < cells.count; i++) {
        struct cell cell = cells.at[i];
        if (take != TAKE_ALL && !(take & take_of(cell.column)))
            continue;
        if (cell.column == CALLS_COLUMN && isnan(table[CALLS_COLUMN]))
            table[CALLS_COLUMN] = 0;
        table[cell.column] += cell.value;
    }
}

void gauge_fill(const struct gauge *gauge, double *table, enum side side, double value)
{
    for (size_t metric = 0; metric < gauge->metric_count; metric++)
        for (size_t lane = 0; lane < gauge->lanes; lane++)
            gauge_lanes(gauge, table, metric, side)[lane] = value;
}

void gauge_add_exclusive_to_inclusive(const struct gauge *gauge, double *table)
{
    for (size_t metric = 0; metric < gauge->metric_count; metric++)
        for (size_t lane = 0; lane < gauge->lanes; lane++)
            gauge_lanes(gauge, table, metric, INCLUSIVE)[lane] +=
                gauge_lanes(gauge, table, metric, EXCLUSIVE)[lane];
}
