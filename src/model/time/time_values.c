#include "model/time/time_values.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/progress.h"
#include "model/code.h"
#include "model/values.h"

#include <stdlib.h>
#include <string.h>

/* The costs below a scope that are not part of its exclusive cost. */
struct descendant_costs {
    double called;      /* the cost of the frames that it calls */
    double inner_loops; /* a loop's exclusive cost leaves these out */
};

/* The state of a backward pass over the scopes. Children follow their parents, so the pass visits a
 * scope after all its descendants. Only the ancestors of the current scope have partial sums, so
 * these are kept on a stack. */
struct sums {
    double *in_frame; /* laid out like own_costs: a scope's cost without the frames that it calls */
    size_t width;     /* the number of channels; see struct own_costs */
    id_list slot_stack;                   /* the stack of slots with partial sums */
    ARRAY(struct descendant_costs) below; /* `width` for each of those */
};

struct own_costs own_costs_new(const struct profile *profile)
{
    size_t width =
        CHANNEL_FIRST_METRIC + (profile->times.is_separate_metric ? 1 : profile->metrics.count);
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
        if (!progress_report(progress, "reading times", (double)thread / end, error) ||
            !times->reader->add_costs(times->state, thread, query->range, costs, error))
            return false;
    }
    return true;
}

/* Returns a slot's partial sums, one for each channel. The slot is pushed unless it is on top of
 * the stack. */
static struct descendant_costs *get_partial_sums(struct sums *sums, uint32_t slot)
{
    if (!sums->slot_stack.count || array_last(&sums->slot_stack) != slot) {
        array_push(&sums->slot_stack, slot);
        for (size_t channel = 0; channel < sums->width; channel++)
            array_push(&sums->below, (struct descendant_costs){0});
    }
    return &sums->below.items[sums->below.count - sums->width];
}

static void pop_partial_sums(struct sums *sums, uint32_t slot, struct descendant_costs *popped)
{
    memcpy(popped, get_partial_sums(sums, slot), sums->width * sizeof *popped);
    sums->slot_stack.count--;
    sums->below.count -= sums->width;
}

static void add_to_parent(struct sums *sums, const struct scope *scopes, uint32_t slot,
                          size_t channel, double called)
{
    const struct scope *scope = &scopes[slot];
    double in_frame = sums->in_frame[slot * sums->width + channel];
    struct descendant_costs *parent_sums = &get_partial_sums(sums, scope->parent)[channel];
    parent_sums->called += called;
    if (kind_is_frame(scope->kind))
        parent_sums->called += in_frame;
    else
        sums->in_frame[scope->parent * sums->width + channel] += in_frame;
    if (scope->kind == KIND_LOOP && scopes[scope->parent].kind == KIND_LOOP)
        parent_sums->inner_loops += in_frame;
}

/* Adds a slot's values to `cells`, and its costs to the partial sums of its parent. */
static void add_cells(const struct time_query *query, struct sums *sums, uint32_t slot,
                      const struct descendant_costs *below, struct cell_sums *cells)
{
    const struct times *times = &query->profile->times;
    const struct scope *scopes = query->profile->tree.items;
    size_t end_channel = times->first_untimed_metric && !query->with_untimed
                             ? CHANNEL_FIRST_METRIC + times->first_untimed_metric
                             : sums->width;
    /* A frame that has only counts, such as samples, was not traced. Its calls are unknown. */
    bool has_duration = false;
    for (size_t channel = CHANNEL_FIRST_METRIC; channel < end_channel; channel++) {
        size_t at = slot * sums->width + channel;
        size_t metric = query->first_metric + channel - CHANNEL_FIRST_METRIC;
        double inclusive = sums->in_frame[at] + below[channel].called;
        if (inclusive == 0)
            continue;
        has_duration |= !times->first_count_metric ||
                        channel < CHANNEL_FIRST_METRIC + times->first_count_metric;
        cell_sums_add(cells, column_index(metric, INCLUSIVE),
                      time_amount_to_value(times, channel, inclusive));
        if (slot == TOTAL_SLOT)
            continue;
        double exclusive = sums->in_frame[at];
        exclusive -= scopes[slot].kind == KIND_LOOP ? below[channel].inner_loops : 0;
        if (exclusive != 0)
            cell_sums_add(cells, column_index(metric, EXCLUSIVE),
                          time_amount_to_value(times, channel, exclusive));
        add_to_parent(sums, scopes, slot, channel, below[channel].called);
    }
    double calls = sums->in_frame[slot * sums->width + CHANNEL_CALLS];
    if (times->counts_calls && scopes[slot].kind == KIND_PROCEDURE && (calls != 0 || has_duration))
        cell_sums_add(cells, CALLS_COLUMN, calls);
}

void time_values_put(const struct time_query *query, struct own_costs *costs, struct values *values)
{
    enum { SLOTS_PER_SHRINK = 1 << 16 };
    array_free(&costs->touched);
    struct sums sums = {costs->amounts, .width = costs->width};
    struct descendant_costs *below = allocate(costs->width, sizeof *below);
    struct cell_sums cells = {0};
    for (uint32_t slot = (uint32_t)query->profile->tree.count; slot--;) {
        pop_partial_sums(&sums, slot, below);
        add_cells(query, &sums, slot, below, &cells);
        cell_sums_put(&cells, values, slot);
        /* Shrinking the amounts while the values grow keeps the peak memory down. */
        if (slot % SLOTS_PER_SHRINK == 0)
            sums.in_frame = costs->amounts =
                reallocate(costs->amounts, slot * costs->width, sizeof(double));
    }
    cell_sums_free(&cells);
    free(below);
    array_free(&sums.slot_stack);
    array_free(&sums.below);
    own_costs_free(costs);
}
