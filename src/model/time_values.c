#include "model/time_values.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/progress.h"
#include "model/code.h"
#include "model/values.h"

#include <stdlib.h>

/* Each is laid out like own_costs. Children follow their parents, so a backward pass fills them. */
struct sums {
    double *in_frame;    /* reached without entering a frame */
    double *called;      /* in the frames below */
    double *inner_loops; /* a loop's exclusive cost leaves these out */
    size_t width;
};

struct own_costs own_costs_for(const struct profile *profile)
{
    size_t width = OWN_FIRST_METRIC + (profile->times.are_apart ? 1 : profile->metrics.count);
    return (struct own_costs){allocate(profile->tree.count * width, sizeof(double)),
                              .width = width};
}

void own_costs_free(struct own_costs *costs)
{
    free(costs->amounts);
    costs->amounts = NULL;
    array_free(&costs->touched);
}

bool time_costs_add(const struct time_query *query, uint32_t first, uint32_t end,
                    struct own_costs *costs, const struct progress *progress, struct error *error)
{
    const struct times *times = &query->profile->times;
    for (uint32_t thread = first; thread < end; thread++) {
        costs->touched.count = 0;
        if (!progress_goes_on(progress, "reading times", (double)thread / end, error) ||
            !times->reader->add_costs(times->state, thread, query->range, costs, error))
            return false;
    }
    return true;
}

static void pass_upward(const struct sums *sums, const struct scope *scopes, uint32_t slot,
                        size_t channel)
{
    const struct scope *scope = &scopes[slot];
    size_t at = slot * sums->width + channel;
    size_t above = scope->parent * sums->width + channel;
    sums->called[above] += sums->called[at];
    (kind_is_frame(scope->kind) ? sums->called : sums->in_frame)[above] += sums->in_frame[at];
    if (scope->kind == KIND_LOOP && scopes[scope->parent].kind == KIND_LOOP)
        sums->inner_loops[above] += sums->in_frame[at];
}

static void add_cells(const struct time_query *query, const struct sums *sums, uint32_t slot,
                      struct cell_sums *cells)
{
    const struct times *times = &query->profile->times;
    const struct scope *scopes = query->profile->tree.items;
    for (size_t channel = OWN_FIRST_METRIC; channel < sums->width; channel++) {
        size_t at = slot * sums->width + channel;
        size_t metric = query->first_metric + channel - OWN_FIRST_METRIC;
        double inclusive = sums->in_frame[at] + sums->called[at];
        if (inclusive == 0)
            continue;
        cell_sums_add(cells, column_of(metric, INCLUSIVE),
                      time_value_of(times, channel, inclusive));
        if (slot == TOTAL_SLOT)
            continue;
        double own = sums->in_frame[at];
        own -= scopes[slot].kind == KIND_LOOP ? sums->inner_loops[at] : 0;
        if (own != 0)
            cell_sums_add(cells, column_of(metric, EXCLUSIVE), time_value_of(times, channel, own));
        pass_upward(sums, scopes, slot, channel);
    }
    double calls = sums->in_frame[slot * sums->width + OWN_CALLS];
    if (times->counts_calls && scopes[slot].kind == KIND_PROCEDURE &&
        (calls != 0 || cells->cells.count))
        cell_sums_add(cells, CALLS_COLUMN, calls);
}

void time_values_put(const struct time_query *query, struct own_costs *costs, struct values *values)
{
    size_t slots = query->profile->tree.count;
    array_free(&costs->touched);
    struct sums sums = {costs->amounts, allocate(slots * costs->width, sizeof(double)),
                        allocate(slots * costs->width, sizeof(double)), costs->width};
    struct cell_sums cells = {0};
    for (uint32_t slot = (uint32_t)slots; slot--;) {
        add_cells(query, &sums, slot, &cells);
        cell_sums_put(&cells, values, slot);
    }
    cell_sums_free(&cells);
    free(sums.called);
    free(sums.inner_loops);
    own_costs_free(costs);
}
