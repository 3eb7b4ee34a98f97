#include "load/hpcxml/thread_links.h"

#include "base/index.h"
#include "base/memory.h"
#include "load/hpcxml/columns.h"
#include "model/expr.h"
#include "model/metric.h"
#include "model/profile.h"

#include <math.h>
#include <stdlib.h>

/* Returns the profile's column for the metric "NAME:Sum", where NAME is the per-thread column's
 * name, or NO_ID. If that metric's formula only copies another column, it returns that column. */
static uint32_t find_sum_column(const struct tables *tables, struct profile *profile,
                                const struct thread_column *source)
{
    const char *name = profile_text(profile, source->name);
    name_id sum =
        profile_intern_printf(profile, "%.*s:Sum", (int)column_name_stem_length(name), name);
    uint32_t metric = map_get(&tables->columns.metric_by_name, sum);
    if (metric == NO_ID || source->side == BOTH_SIDES)
        return NO_ID;
    const struct expr *formula = profile->metrics.items[metric].formula[source->side];
    if (!formula)
        return column_index(metric, source->side);
    return metric_adds_up(&profile->metrics, metric) ? expr_lone_column(formula) : NO_ID;
}

thread_link_list thread_links_find(const struct tables *tables, struct profile *profile)
{
    thread_link_list links = {0};
    uint32_t columns = column_count(profile->metrics.count);
    const struct thread_column **sources = allocate(columns, sizeof *sources);
    bool *is_ambiguous = allocate(columns, sizeof *is_ambiguous);
    array_each (source, &tables->thread_columns) {
        uint32_t column = find_sum_column(tables, profile, source);
        if (column == NO_ID || source->pattern != tables->thread_columns.items[0].pattern)
            continue;
        is_ambiguous[column] = sources[column] != NULL;
        sources[column] = source;
    }

    array_each (stored, &tables->columns.list) {
        struct metric *metric = &profile->metrics.items[stored->metric];
        for (enum side side = INCLUSIVE; side < SIDE_COUNT; side++) {
            uint32_t column = column_index(stored->metric, side);
            if (stored->kind == COLUMN_COMPUTED || !column_has_side(stored, side))
                continue;
            if (sources[column] && !is_ambiguous[column])
                array_push(&links, (struct thread_link){column, sources[column]});
            else
                metric->no_threads = true;
        }
    }
    free(sources);
    free(is_ambiguous);
    return links;
}

bool check_thread_totals(struct profile *profile, uint32_t column, const double *sums)
{
    const double tolerance = 2e-5; /* the XML file has six digits */
    double total = values_get(&profile->values, TOTAL_SLOT, column);
    if (!slot_has_column(TOTAL_SLOT, column) || total == 0 ||
        fabs(sums[column] - total) <= tolerance * fabs(total))
        return true;
    profile_warn(profile,
                 "the files of the ranks and threads do not add up to the total, but to %.5g%% of "
                 "%s: some are missing or from another run",
                 100 * sums[column] / total, profile->metrics.items[column_metric(column)].name);
    return false;
}
