#include "analysis/gpu_use.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/memory.h"
#include "classify/events.h"
#include "classify/origin.h"
#include "model/metric.h"
#include "model/profile.h"
#include "model/threads/thread.h"
#include "model/time/range.h"
#include "model/time/times.h"
#include "model/values.h"
#include "study/compare/noise.h"
#include "study/ledger.h"

#include <math.h>
#include <stdlib.h>

static const struct procedure *charged_procedure(const struct attribution *table, uint32_t charge)
{
    return &table->run->profile->procedures.items[table->ledger->charges.items[charge].procedure];
}

static bool communicates(const struct attribution *table, uint32_t charge)
{
    const struct procedure *procedure = charged_procedure(table, charge);
    uint32_t activity = table->ledger->charges.items[charge].frame_class.activity;
    return (procedure->is_gpu_operation ? procedure->activity_hint : activity) ==
           ACTIVITY_COMMUNICATION;
}

static bool is_stream(const struct attribution *table, uint32_t thread)
{
    return profile_thread(table->run->loaded, thread).kind == THREAD_GPU_STREAM;
}

/* Returns the table's metric if it is a GPU's. Else returns the largest GPU time, the GPU's
 * samples, the table's metric if it also times streams (setting `is_on_streams`), or NO_ID. */
static uint32_t choose_metric(const struct attribution *table, bool *is_on_streams)
{
    const struct run *run = table->run;
    const metric_list *metrics = &run->profile->metrics;
    if (event_meaning(&metrics->items[table->metric]) == MEANS_GPU_TIME ||
        table->metric == event_gpu_samples(metrics))
        return table->metric;
    uint32_t best = NO_ID;
    for (uint32_t at = 0; at < metrics->count; at++)
        if (event_meaning(&metrics->items[at]) == MEANS_GPU_TIME && metric_adds_up(metrics, at) &&
            !metrics->items[at].internal && run->totals[column_index(at, INCLUSIVE)] > 0 &&
            (best == NO_ID ||
             run->totals[column_index(at, INCLUSIVE)] > run->totals[column_index(best, INCLUSIVE)]))
            best = at;
    best = best != NO_ID ? best : event_gpu_samples(metrics);
    for (uint32_t thread = 0;
         best == NO_ID && table->lanes.helper_count && thread < run->loaded->threads.count;
         thread++)
        *is_on_streams |= is_stream(table, thread);
    return *is_on_streams ? table->metric : best;
}

static double cost_on_streams(const struct attribution *table, const struct charge *charge)
{
    uint32_t count = table->run->loaded->threads.count;
    double *costs = allocate(count, sizeof *costs);
    double sum = 0;
    if (charge->frame_class.activity == ACTIVITY_COMPUTE)
        ledger_add_by_thread(table->ledger, charge, costs);
    for (uint32_t thread = 0; thread < count; thread++)
        sum += costs[thread] != 0 && is_stream(table, thread) ? costs[thread] : 0;
    free(costs);
    return sum;
}

/* Returns a new array of kernels by procedure, and adds to the totals in `use`. Any GPU cost is a
 * kernel or a copy. The first frame below a launch is the kernel, and includes its callees. */
static struct gpu_cost *list_kernels(const struct attribution *table, uint32_t metric,
                                     bool is_on_streams, struct gpu_use *use)
{
    const struct profile *profile = table->run->profile;
    const struct charge *charges = table->ledger->charges.items;
    struct gpu_cost *kernels = allocate(profile->procedures.count, sizeof *kernels);
    uint32_t launch_end = 0;
    for (uint32_t at = 0; at < table->ledger->charges.count; at++) {
        uint32_t slot = charges[at].slot;
        if (!is_on_streams &&
            values_get(table->run->values, slot, column_index(metric, INCLUSIVE)) == 0)
            continue;
        const char *name = profile_text(profile, charged_procedure(table, at)->name);
        bool is_launched = at < launch_end;
        if (origin_is_gpu_placeholder(name) && charges[at].end > at + 1) {
            launch_end = charges[at].end;
            continue;
        }
        uint32_t column = column_index(metric, is_launched ? INCLUSIVE : EXCLUSIVE);
        double cost = is_on_streams
                          ? cost_on_streams(table, &charges[at])
                          : charges[at].fraction * values_get(table->run->values, slot, column);
        cost /= table->run_length.workers;
        if (cost > 0 && (charged_procedure(table, at)->activity_hint == ACTIVITY_MEMORY ||
                         origin_is_gpu_copy(name))) {
            use->copy_total += cost;
        } else if (cost > 0) {
            struct gpu_cost *kernel = &kernels[charges[at].procedure];
            *kernel = (struct gpu_cost){charges[at].procedure, kernel->cost + cost,
                                        .communicates = communicates(table, at)};
            use->kernel_total += cost;
            use->kernel_count += fmax(0, values_get(table->run->values, slot, CALLS_COLUMN)) /
                                 table->run_length.workers;
        }
        at = is_launched ? charges[at].end - 1 : at;
    }
    return kernels;
}

static void take_largest(struct gpu_cost *all, size_t count, struct gpu_cost *kept, size_t limit)
{
    for (size_t at = 0; at < limit; at++) {
        struct gpu_cost *largest = all;
        for (struct gpu_cost *each = all; each < all + count; each++)
            largest = each->cost > largest->cost ? each : largest;
        kept[at] = *largest;
        *largest = (struct gpu_cost){0};
    }
}

static void find_stalls(const struct attribution *table, struct gpu_use *use)
{
    const metric_list *metrics = &table->run->profile->metrics;
    double max[TOP_KERNELS] = {0};
    for (uint32_t metric = 0; metric < metrics->count; metric++) {
        const char *stall = event_gpu_stall(metrics, metric);
        struct gpu_cost *samples =
            stall ? list_kernels(table, metric, false, &(struct gpu_use){0}) : NULL;
        for (size_t at = 0; stall && at < TOP_KERNELS; at++) {
            double count = samples[use->kernels[at].procedure].cost;
            if (count > max[at] && count >= NOISE_DEVIATIONS * noise_of(count, 1))
                use->kernels[at].stall = stall;
            max[at] = fmax(max[at], count);
        }
        free(samples);
    }
}

/* Adds the part of each span that is outside the ranges to the cost of the span's procedure. */
static void add_time_outside(const struct attribution *table, const span_list *spans,
                             const time_range_list *ranges, struct gpu_cost *by_procedure)
{
    size_t next = 0;
    array_each (span, spans) {
        int64_t time = span->when.to - span->when.from;
        while (next < ranges->count && ranges->items[next].to <= span->when.from)
            next++;
        for (size_t at = next; at < ranges->count && ranges->items[at].from < span->when.to; at++)
            time -= time_overlap(ranges->items[at], span->when);
        const struct cost_item *item = item_at(table, span->item);
        uint32_t procedure =
            item->activity != ACTIVITY_COMPUTE && item->routine ? item->routine : item->procedure;
        by_procedure[procedure].procedure = procedure;
        by_procedure[procedure].is_gpu_call = item->activity == ACTIVITY_GPU;
        by_procedure[procedure].cost += procedure ? ns_to_cost(table, (double)time) : 0;
    }
}

/* Adds one rank's GPU time to `use` and `idle_causes`. Returns whether the rank used a GPU. */
static bool measure_rank(const struct attribution *table, struct ids threads, struct gpu_use *use,
                         struct gpu_cost *idle_causes)
{
    time_range_list busy = {0};
    time_range_list computing = {0};
    span_list spans = {0};
    uint32_t busiest = NO_ID;
    for (const uint32_t *thread = threads.at; thread < threads.at + threads.count; thread++) {
        uint32_t worker = table->lanes.of_thread[*thread];
        if (worker != NO_ID && (busiest == NO_ID || table->totals[worker] > table->totals[busiest]))
            busiest = worker;
        if (!is_stream(table, *thread))
            continue;
        read_spans(table, *thread, &spans);
        array_each (span, &spans) {
            if (span->charge != NO_ID)
                array_push(&busy, span->when);
            if (span->charge != NO_ID && !communicates(table, span->charge))
                array_push(&computing, span->when);
        }
    }
    bool is_used = busy.count && busiest != NO_ID;
    if (is_used) {
        double busy_time = time_ranges_merge(&busy);
        use->busy += ns_to_cost(table, busy_time);
        use->only_communicating += ns_to_cost(table, busy_time - time_ranges_merge(&computing));
        read_spans(table, thread_of_worker(table, busiest), &spans);
        add_time_outside(table, &spans, &busy, idle_causes);
    }
    array_free(&spans);
    array_free(&computing);
    array_free(&busy);
    return is_used;
}

/* Threads without a rank form one group, since a trace may list a GPU as a separate process. */
static void measure_streams(const struct attribution *table, struct gpu_use *use)
{
    const struct profile *profile = table->run->loaded;
    uint32_t count = profile->threads.count;
    uint32_t *ranks = allocate(count, sizeof *ranks);
    for (uint32_t thread = 0; thread < count; thread++)
        ranks[thread] = thread_has_rank(profile_thread(profile, thread))
                            ? table->run->roles[thread].group
                            : count;
    struct buckets by_rank = buckets_build(ranks, count, sizeof *ranks, 0, (size_t)count + 1);
    struct gpu_cost *idle_causes = allocate(profile->procedures.count, sizeof *idle_causes);
    double gpu_ranks = 0;
    use->busy = use->only_communicating = 0;
    for (uint32_t rank = 0; rank <= count; rank++)
        gpu_ranks += measure_rank(table, buckets_get(&by_rank, rank), use, idle_causes);
    take_largest(idle_causes, profile->procedures.count, use->idle_causes, GPU_IDLE_CAUSES);
    for (size_t at = 0; at < GPU_IDLE_CAUSES; at++)
        use->idle_causes[at].cost /= fmax(1, gpu_ranks);
    use->busy = gpu_ranks > 0 ? fmin(table->length, use->busy / gpu_ranks) : NAN;
    use->only_communicating = gpu_ranks > 0 ? use->only_communicating / gpu_ranks : NAN;
    use->idle = table->length - use->busy;
    free(idle_causes);
    buckets_free(&by_rank);
    free(ranks);
}

struct gpu_use gpu_use_measure(const struct attribution *table)
{
    bool is_on_streams = false;
    struct gpu_use use = {choose_metric(table, &is_on_streams), .busy = NAN, .idle = NAN,
                          .only_communicating = NAN};
    if (use.metric == NO_ID || !table->is_time_like)
        return use;
    use.is_main_metric = use.metric == table->metric && !is_on_streams;
    struct gpu_cost *kernels = list_kernels(table, use.metric, is_on_streams, &use);
    take_largest(kernels, table->run->profile->procedures.count, use.kernels, TOP_KERNELS);
    free(kernels);
    find_stalls(table, &use);
    /* If the user has selected only workers, they have asked to leave the GPU's streams out. */
    bool wants_streams = !table->run->selected.count || table->lanes.helper_count;
    if (table->lifetimes && wants_streams)
        measure_streams(table, &use);
    return use;
}
