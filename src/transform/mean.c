/* Each cost of a repetition is stored twice: divided by the number of repetitions in the mean's
 * metric, and unchanged in an internal metric for that repetition. Hiding and selections treat the
 * internal metrics like any other, so every row knows its cost in each repetition. */
#include "transform/mean.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/names.h"
#include "model/code.h"
#include "model/expr.h"
#include "model/graph/solve.h"
#include "model/metric.h"
#include "model/threads/thread.h"
#include "model/threads/thread_store.h"
#include "model/unit.h"
#include "model/value_sums.h"
#include "model/values.h"
#include "transform/mean_shape.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The metric of the mean run that corresponds to one metric of a repetition. */
struct metric_match {
    uint32_t metric;
    double factor; /* converts a value to that metric's unit */
};

struct repeat {
    const struct profile *profile;
    uint32_t position;
    struct metric_match *metrics; /* by the repetition's metric */
    uint32_t *threads;            /* by the repetition's thread: the mean's thread */
    struct slot_map map;
};

static bool fail_missing_metric(const struct profile *with, const struct profile *without,
                                const struct metric *metric, struct error *error)
{
    return fail(error,
                "%s has the metric %s and %s does not, so they are not repetitions of one run",
                with->path, metric->name, without->path);
}

static bool match_metrics(struct repeat *repeat, const struct profile *first, struct error *error)
{
    const metric_list *metrics = &repeat->profile->metrics;
    const metric_list *wanted = &first->metrics;
    repeat->metrics = allocate(metrics->count, sizeof *repeat->metrics);
    bool *is_matched = allocate(wanted->count, sizeof *is_matched);
    for (size_t at = 0; at < metrics->count && !failed(error); at++) {
        struct metric_match *match = &repeat->metrics[at];
        for (uint32_t other = 0; other < wanted->count && match->factor == 0; other++)
            if (!is_matched[other] &&
                strcmp(metrics->items[at].name, wanted->items[other].name) == 0)
                *match = (struct metric_match){
                    other, unit_factor(metrics->items[at].unit, wanted->items[other].unit)};
        if (match->factor == 0)
            fail_missing_metric(repeat->profile, first, &metrics->items[at], error);
        else
            is_matched[match->metric] = true;
    }
    for (size_t at = 0; at < wanted->count && !failed(error); at++)
        if (!is_matched[at])
            fail_missing_metric(first, repeat->profile, &wanted->items[at], error);
    free(is_matched);
    return !failed(error);
}

static bool check_same_shape(const struct profile *repeat, const struct profile *first,
                             struct error *error)
{
    return (repeat->shape == first->shape && repeat->graph.solved == first->graph.solved &&
            !repeat->why_no_calls == !first->why_no_calls) ||
           fail(error, "%s and %s record calls in different ways, so they have no mean",
                first->path, repeat->path);
}

/* Appends the repetition's internal copies of the mean's first `metric_count` metrics. Their
 * formulas are shifted to read the copies. */
static void add_metrics_of_repeat(struct profile *mean, const struct repeat *repeat,
                                  size_t metric_count)
{
    uint32_t shift = column_count(mean->metrics.count) - column_count(0);
    for (size_t at = 0; at < metric_count; at++) {
        struct metric metric = mean->metrics.items[at];
        metric.name = profile_sprintf(mean, "#%u %s", repeat->position + 1, metric.name);
        metric.internal = true;
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            if (!metric.formula[side])
                continue;
            metric.formula[side] = expr_copy(metric.formula[side]);
            array_each (step, &metric.formula[side]->steps)
                if (expr_step_reads_column(step) && step->column != CALLS_COLUMN)
                    step->column += shift;
        }
        profile_add_metric(mean, metric);
    }
}

/* Sets the sampling periods, from which the noise is estimated. The mean of n runs has 1/n of the
 * variance of one run, so it gets 1/n of their mean period. */
static void set_periods(struct profile *mean, const struct repeat *repeats, size_t count)
{
    array_each (metric, &mean->metrics)
        metric->period = 0;
    for (const struct repeat *repeat = repeats; repeat < repeats + count; repeat++)
        for (size_t at = 0; at < repeat->profile->metrics.count; at++)
            mean->metrics.items[repeat->metrics[at].metric].period +=
                repeat->profile->metrics.items[at].period * repeat->metrics[at].factor /
                (double)(count * count);
}

/* Finds or adds the mean's thread for each thread of a repetition, and returns the repetition's
 * number of ranks. Process ids, thread ids and file names differ between runs. So threads are
 * matched by their order among the threads with the same rank, kind and command. `known` holds that
 * key for each of the mean's threads, under the thread's number plus one. */
static size_t match_threads(struct profile *mean, struct repeat *repeat, struct names *known)
{
    const struct profile *profile = repeat->profile;
    struct map ranks = {0};
    struct map seen = {0};
    struct names groups = {0};
    repeat->threads = allocate(profile->threads.count, sizeof *repeat->threads);
    for (uint32_t at = 0; at < profile->threads.count; at++) {
        struct thread thread = profile_thread(profile, at);
        /* File names are interned, so the pointer identifies the file. */
        uint64_t rank =
            thread.rank != UNKNOWN_NUMBER ? (uint64_t)thread.rank : (uintptr_t)thread.file;
        if (map_get(&ranks, rank) == NO_ID)
            map_put(&ranks, rank, (uint32_t)ranks.pairs.count);
        char *group = format_text("%" PRIu64 " %d %s",
                                  thread.rank != UNKNOWN_NUMBER ? rank : map_get(&ranks, rank),
                                  thread.kind, thread.command ? thread.command : "");
        name_id id = names_add(&groups, group, strlen(group));
        uint32_t order = map_get(&seen, id) == NO_ID ? 0 : map_get(&seen, id) + 1;
        map_put(&seen, id, order);
        char *key = format_text("%u %s", order, group);
        repeat->threads[at] = names_add(known, key, strlen(key)) - 1;
        if (repeat->threads[at] == mean->threads.count) {
            thread.affinity = thread.affinity ? profile_sprintf(mean, "%s", thread.affinity) : NULL;
            profile_add_thread(mean, thread);
        }
        free(key);
        free(group);
    }
    size_t count = ranks.pairs.count;
    map_free(&ranks);
    map_free(&seen);
    names_free(&groups);
    return count;
}

static void add_threads(struct profile *mean, struct repeat *repeats, size_t count)
{
    struct names known = {0};
    size_t first_ranks = match_threads(mean, repeats, &known);
    for (struct repeat *repeat = repeats + 1; repeat < repeats + count; repeat++) {
        size_t ranks = match_threads(mean, repeat, &known);
        if (ranks != first_ranks)
            profile_warn_incomplete(mean,
                                    "the repetitions differ in their ranks: %s has %zu, and "
                                    "%s has %zu",
                                    repeats->profile->path, first_ranks, repeat->profile->path,
                                    ranks);
    }
    names_free(&known);
}

struct adder {
    struct profile *mean;
    struct value_sums sums;
    struct cell_sums cells;
};

static void gather_cell(struct adder *adder, const struct repeat *repeat, struct cell_iterator cell,
                        enum side side)
{
    double count = (double)adder->mean->repeat_seconds.count;
    if (cell.column == CALLS_COLUMN) {
        cell_sums_add(&adder->cells, CALLS_COLUMN, cell.value / count);
        return;
    }
    struct metric_match match = repeat->metrics[column_metric(cell.column)];
    uint32_t repeat_metric = profile_repeat_metric(adder->mean, repeat->position, match.metric);
    cell_sums_add(&adder->cells, column_index(match.metric, side),
                  cell.value * match.factor / count);
    cell_sums_add(&adder->cells, column_index(repeat_metric, side), cell.value * match.factor);
}

/* Stores the gathered cells in a slot. `thread` is NO_ID for the sum of all threads. */
static void put_gathered(struct adder *adder, uint32_t thread, uint32_t slot)
{
    struct cells cells = {adder->cells.cells.items, adder->cells.cells.count};
    if (cells.count && thread == NO_ID)
        value_sums_add(&adder->sums, slot, cells);
    else if (cells.count)
        thread_store_add(thread_store_ensure(&adder->mean->threads), thread, slot, cells);
    cell_sums_clear(&adder->cells);
}

static void add_values(struct adder *adder, const struct repeat *repeat,
                       const struct values *values, uint32_t thread)
{
    for (uint32_t slot = 0; slot < values->ranges.count && meter_step(&adder->mean->meter, 1);
         slot++) {
        if (!values_has(values, slot) || repeat->map.slots[slot] == NO_ID)
            continue;
        values_each (cell, values, slot)
            gather_cell(adder, repeat, cell, column_side(cell.column));
        put_gathered(adder, thread, repeat->map.slots[slot]);
        if (!repeat->map.unnumbered_lines[slot])
            continue;
        values_each (cell, values, slot) {
            if (cell.column == CALLS_COLUMN || column_side(cell.column) != EXCLUSIVE)
                continue;
            gather_cell(adder, repeat, cell, EXCLUSIVE);
            if (adder->mean->shape == SHAPE_TREE)
                gather_cell(adder, repeat, cell, INCLUSIVE);
        }
        put_gathered(adder, thread, repeat->map.unnumbered_lines[slot]);
    }
}

static void add_costs(struct adder *adder, const struct repeat *repeat, struct error *error)
{
    const struct threads *threads = &repeat->profile->threads;
    add_values(adder, repeat, &repeat->profile->values, NO_ID);
    if (adder->mean->threads.count > 1 && !threads->reader)
        add_values(adder, repeat, &repeat->profile->values, repeat->threads[0]);
    for (uint32_t at = 0;
         adder->mean->threads.count > 1 && threads->reader && at < threads->count && !failed(error);
         at++) {
        struct values values = {0};
        if (threads->reader->read_thread(threads->state, at, &values, error))
            add_values(adder, repeat, &values, repeat->threads[at]);
        values_free(&values);
    }
}

static void fill_mean(struct profile *mean, const profile_list *profiles, struct repeat *repeats)
{
    struct progress_meter *meter = &mean->meter;
    size_t count = profiles->count;
    size_t metrics = mean->metrics.count;
    set_periods(mean, repeats, count);
    for (size_t at = 0; at < count; at++)
        add_metrics_of_repeat(mean, &repeats[at], metrics);
    add_threads(mean, repeats, count);
    struct slot_map *maps = mean_shape_build(mean, profiles);
    struct adder adder = {mean, .sums.values = &mean->values};
    for (size_t at = 0; at < count && meter_report(meter); at++) {
        meter->fraction = (double)at / (double)count;
        repeats[at].map = maps[at];
        add_costs(&adder, &repeats[at], meter->error);
    }
    value_sums_free(&adder.sums);
    cell_sums_free(&adder.cells);
    slot_maps_free(maps, count);
    if (profiles->items[0]->graph.solved && meter_report(meter))
        graph_solve(mean, ARCS_ARE_MEASURED);
}

static void merge_metadata(struct profile *mean, const struct profile *repeat, double elapsed,
                           double share)
{
    array_push(&mean->repeat_seconds, elapsed);
    mean->stated_elapsed += elapsed * share;
    mean->has_estimated_stacks |= repeat->has_estimated_stacks;
    mean->lost_fraction += repeat->lost_fraction * share;
    mean->resources.peak_memory += repeat->resources.peak_memory * share;
    mean->resources.bytes_read += repeat->resources.bytes_read * share;
    mean->resources.bytes_written += repeat->resources.bytes_written * share;
    mean->resources.throttled_seconds += repeat->resources.throttled_seconds * share;
    mean->resources.recorder_load += repeat->resources.recorder_load * share;
    array_each (file, &repeat->files)
        array_push(&mean->files, profile_sprintf(mean, "%s", *file));
    array_each (warning, &repeat->warnings) {
        const char *text = profile_sprintf(mean, "%s", *warning);
        bool is_new = true;
        array_each (earlier, &mean->warnings)
            is_new &= *earlier != text;
        if (is_new)
            array_push(&mean->warnings, text);
    }
    if (profile_why_incomplete(repeat) && !mean->incomplete_warning)
        mean->incomplete_warning = profile_sprintf(mean, "%s", profile_why_incomplete(repeat));
}

/* Returns a profile with the names and metrics of the first repetition and the merged metadata of
 * all, but no procedures or threads yet. */
static struct profile *start_mean(const profile_list *repeats, const double *elapsed)
{
    struct profile *first = repeats->items[0];
    struct profile *mean = profile_derive(first);
    mean->origin = NULL;
    mean->procedures.count = NO_PROCEDURE + 1;
    mean->threads.count = 0;
    mean->path = profile_sprintf(mean, "%s ... %s", first->path, array_last(repeats)->path);
    mean->summed_workers = first->summed_workers;
    mean->has_separate_runs = first->has_separate_runs;
    mean->summary_caveat = first->summary_caveat;
    mean->omits_waiting = first->omits_waiting;
    mean->lacks_communication = first->lacks_communication;
    mean->remedies = first->remedies;
    mean->follows_frame_pointers = first->follows_frame_pointers;
    mean->resources = (struct resources){first->resources.are_known,
                                         .binding_option = first->resources.binding_option};
    array_each (fact, &first->facts)
        array_push(&mean->facts, *fact);
    array_each (caveat, &first->caveats)
        array_push(&mean->caveats, *caveat);
    profile_add_caveat(mean, "values are the means of %zu repetitions", repeats->count);
    for (size_t at = 0; at < repeats->count; at++)
        merge_metadata(mean, repeats->items[at], elapsed[at], 1 / (double)repeats->count);
    if (isnan(mean->stated_elapsed))
        mean->stated_elapsed = 0;
    return mean;
}

struct profile *mean_of_repeats(const profile_list *profiles, const double *elapsed,
                                const struct progress *progress, struct error *error)
{
    struct profile *first = profiles->items[0];
    struct repeat *repeats = allocate(profiles->count, sizeof *repeats);
    for (uint32_t at = 0; at < profiles->count && !failed(error); at++) {
        repeats[at] = (struct repeat){profiles->items[at], .position = at};
        if (match_metrics(&repeats[at], first, error))
            check_same_shape(profiles->items[at], first, error);
    }
    struct profile *mean = failed(error) ? NULL : start_mean(profiles, elapsed);
    if (mean) {
        profile_set_progress(mean, progress, "averaging repetitions");
        fill_mean(mean, profiles, repeats);
        if (!profile_is_ok(mean))
            fail(error, "the mean of %s cannot be made: %s", mean->path, mean->error.text);
        profile_finish(mean);
        /* A profile with an origin frees no names or formulas, so this hands them to the mean. */
        first->origin = mean;
    }
    for (size_t at = 0; at < profiles->count; at++) {
        free(repeats[at].metrics);
        free(repeats[at].threads);
    }
    free(repeats);
    if (!failed(error))
        return mean;
    profile_free(mean);
    return NULL;
}
