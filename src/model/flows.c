#include "model/flows.h"

#include "base/memory.h"
#include "base/progress.h"
#include "model/values.h"

#include <math.h>
#include <stdlib.h>

/* The state of the thread reader, which reads the origin's threads through the flows. */
struct flow_mapping {
    const struct flows *flows;
    const struct profile *origin;
};

/* Replaces the sums of metrics that must not be summed, where several old scopes were merged. A
 * statistic such as a minimum becomes unknown, or takes the total's value if its metric says so.
 * `source_counts` has, for each side, the number of flows that added to it. */
static void replace_merged_statistics(const struct profile *origin, struct cell_sums *sums,
                                      const size_t *source_counts)
{
    array_each (cell, &sums->cells) {
        if (cell->column == CALLS_COLUMN || source_counts[column_side(cell->column)] < 2)
            continue;
        uint32_t metric = column_metric(cell->column);
        if (origin->metrics.items[metric].merge == MERGE_UNKNOWN)
            cell->value = NAN;
        else if (origin->metrics.items[metric].merge == MERGE_AS_TOTAL)
            cell->value = values_get(&origin->values, TOTAL_SLOT, column_index(metric, INCLUSIVE));
    }
}

/* Fills `to` with the sums that flow from the values in `from`. `built` is the profile that is
 * being built, whose meter counts the work. It may be NULL. */
static void apply_to_values(const struct flow_mapping *mapping, const struct values *from,
                            struct values *to, struct profile *built)
{
    const struct flows *flows = mapping->flows;
    struct cell_sums sums = {0};
    for (uint32_t scope = 0; scope < flows->scope_count && (!built || meter_step(&built->meter, 1));
         scope++) {
        struct ids incoming = buckets_get(&flows->by_destination, scope);
        size_t source_counts[SIDE_COUNT] = {[EXCLUSIVE] = incoming.count};
        for (uint32_t f = 0; f < incoming.count; f++) {
            if (built && !meter_step(&built->meter, 1))
                break;
            struct flow flow = flows->list.items[incoming.at[f]];
            source_counts[INCLUSIVE] += flow.kind != FLOW_TO_EXCLUSIVE;
            values_each (cell, from, flow.from) {
                bool is_exclusive =
                    cell.column != CALLS_COLUMN && column_side(cell.column) == EXCLUSIVE;
                if (is_exclusive || flow.kind == FLOW_ALL_VALUES)
                    cell_sums_add(&sums, cell.column, cell.value);
                if (is_exclusive && flow.kind == FLOW_TO_BOTH_SIDES)
                    cell_sums_add(&sums, column_index(column_metric(cell.column), INCLUSIVE),
                                  cell.value);
            }
        }
        replace_merged_statistics(mapping->origin, &sums, source_counts);
        cell_sums_put(&sums, to, scope);
    }
    cell_sums_free(&sums);
}

static bool read_thread(void *state, uint32_t thread, struct values *values, struct error *error)
{
    const struct flow_mapping *mapping = state;
    const struct threads *threads = &mapping->origin->threads;
    struct values original = {0};
    bool ok = threads->reader->read_thread(threads->state, thread, &original, error);
    if (ok)
        apply_to_values(mapping, &original, values, NULL);
    values_free(&original);
    return ok;
}

/* The column of the old scope that this flow adds to `column`, or NO_ID. */
static uint32_t source_column_for_flow(struct flow flow, uint32_t column)
{
    if (flow.kind == FLOW_ALL_VALUES)
        return column;
    if (column == CALLS_COLUMN ||
        (flow.kind == FLOW_TO_EXCLUSIVE && column_side(column) == INCLUSIVE))
        return NO_ID;
    return column_index(column_metric(column), EXCLUSIVE);
}

static bool add_per_thread(void *state, uint32_t slot, uint32_t column, double *sums,
                           struct error *error)
{
    const struct flow_mapping *mapping = state;
    const struct threads *threads = &mapping->origin->threads;
    struct ids incoming = buckets_get(&mapping->flows->by_destination, slot);
    for (uint32_t f = 0; f < incoming.count; f++) {
        struct flow flow = mapping->flows->list.items[incoming.at[f]];
        uint32_t source = source_column_for_flow(flow, column);
        if (source != NO_ID &&
            !threads->reader->add_per_thread(threads->state, flow.from, source, sums, error))
            return false;
    }
    return true;
}

static bool add_per_thread_few(void *state, uint32_t slot, uint32_t column, struct few_threads *few,
                               double *sums)
{
    const struct flow_mapping *mapping = state;
    const struct threads *threads = &mapping->origin->threads;
    struct ids incoming = buckets_get(&mapping->flows->by_destination, slot);
    bool all_fit = threads->add_per_thread_few != NULL;
    for (uint32_t f = 0; all_fit && f < incoming.count; f++) {
        struct flow flow = mapping->flows->list.items[incoming.at[f]];
        uint32_t source = source_column_for_flow(flow, column);
        all_fit = source == NO_ID ||
                  threads->add_per_thread_few(threads->state, flow.from, source, few, sums);
    }
    return all_fit;
}

static bool prepare_thread(void *state, uint32_t thread, const struct progress *progress,
                           struct error *error)
{
    const struct threads *threads = &((const struct flow_mapping *)state)->origin->threads;
    return !threads->prepare_thread ||
           threads->prepare_thread(threads->state, thread, progress, error);
}

static const struct thread_reader flow_reader = {read_thread, add_per_thread, NULL, free};

void flows_apply(const struct flows *flows, const struct profile *from, struct profile *to)
{
    struct flow_mapping mapping = {flows, from};
    apply_to_values(&mapping, &from->values, &to->values, to);
    if (from->threads.reader)
        to->threads = (struct threads){
            from->threads.count, &flow_reader, .state = duplicate(&mapping, 1, sizeof mapping),
            .add_per_thread_few = add_per_thread_few, .prepare_thread = prepare_thread};
}

uint32_t *flows_destinations(const struct flows *flows, const scope_list *old_tree)
{
    uint32_t *destinations = allocate(old_tree->count, sizeof *destinations);
    /* If an old scope has several flows, the last one leads to the innermost new scope. */
    array_each (flow, &flows->list)
        if (flow->kind != FLOW_TO_EXCLUSIVE)
            destinations[flow->from] = flow->to;
    /* A scope without such a flow goes where its parent went. */
    for (size_t at = 1; at < old_tree->count; at++)
        if (!destinations[at])
            destinations[at] = destinations[old_tree->items[at].parent];
    return destinations;
}

void flows_free(struct flows *flows)
{
    if (!flows)
        return;
    array_free(&flows->list);
    buckets_free(&flows->by_destination);
    free(flows);
}
