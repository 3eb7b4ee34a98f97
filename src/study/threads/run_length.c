#include "study/threads/run_length.h"

#include "base/error.h"
#include "base/memory.h"
#include "classify/events.h"
#include "model/profile.h"
#include "model/threads/thread.h"
#include "model/time/range.h"
#include "model/time/times.h"
#include "model/unit.h"
#include "model/values.h"
#include "study/ledger.h"
#include "study/threads/lanes.h"
#include "study/threads/run_cache.h"

#include <math.h>
#include <stdlib.h>

struct time_range run_thread_lifetime(const struct run *run, uint32_t thread)
{
    const struct times *times = &run->loaded->times;
    size_t count = times->reader->count_spans(times->state, thread, run->context->error);
    if (!count)
        return (struct time_range){INT64_MAX, 0};
    struct time_range lifetime = {times->reader->span_at(times->state, thread, 0).when.from,
                                  times->reader->span_at(times->state, thread, count - 1).when.to};
    return time_intersection(lifetime, run->cut->range);
}

int64_t run_time_recorded(const struct run *run, uint32_t thread, struct time_range range)
{
    const schedule_list *schedules = run->loaded->times.schedules;
    int64_t time = time_overlap(range, ALL_TIME);
    for (size_t at = 0; schedules && at < schedules[thread].count; at++)
        if (schedules[thread].items[at].kind == SCHEDULE_NOT_RECORDED)
            time -= time_overlap(range, schedules[thread].items[at].when);
    return time;
}

/* Returns the seconds of the longest rank, or NaN. Ranks may have different clocks, so each is
 * measured separately. Threads without a rank share one clock and may run one after another, so
 * they are measured together. A profile without times gives the elapsed time that it states. */
static double measure_elapsed(struct run *run, const struct lanes *workers)
{
    const struct profile *profile = run->loaded;
    const struct times *times = &profile->times;
    struct time_extent extent;
    if (!times->reader)
        return profile->stated_elapsed > 0 ? profile->stated_elapsed : NAN;
    if (!times->reader->scan(times->state, false, &extent, *run->context->progress,
                             run->context->error))
        return NAN;

    uint32_t count = profile->threads.count;
    const struct worker_role *roles = run_roles(run);
    struct rank {
        struct time_range lifetime;
        uint32_t thread;
        bool has_lifetime, has_worker;
    } *ranks = allocate((size_t)count + 1, sizeof *ranks);
    for (uint32_t thread = 0; thread < count; thread++) {
        struct thread identity = profile_thread(profile, thread);
        struct rank *rank = &ranks[thread_has_rank(identity) ? roles[thread].group : count];
        struct time_range lifetime = run_thread_lifetime(run, thread);
        rank->has_worker |= workers->of_thread[thread] != NO_ID;
        if (lifetime.from > lifetime.to)
            continue;
        rank->lifetime = rank->has_lifetime ? time_union(rank->lifetime, lifetime) : lifetime;
        rank->thread = thread;
        rank->has_lifetime = true;
    }
    int64_t longest = 0;
    for (struct rank *rank = ranks; rank <= ranks + count; rank++)
        if (rank->has_worker && run_time_recorded(run, rank->thread, rank->lifetime) > longest)
            longest = run_time_recorded(run, rank->thread, rank->lifetime);
    free(ranks);
    return longest ? time_in_seconds(longest) : NAN;
}

/* Estimates a cycle's duration as the time that the samples cover, divided by all cycles. A sample
 * covers the time since the previous one, unless the thread paused. Returns NaN without timed
 * samples. */
static double seconds_per_cycle(const struct run *run, uint32_t metric)
{
    const struct times *times = &run->loaded->times;
    if (!times->reader || !times->are_samples)
        return NAN;
    int64_t running = 0;
    for (uint32_t thread = 0; thread < run->loaded->threads.count; thread++) {
        size_t count = times->reader->count_spans(times->state, thread, run->context->error);
        for (size_t at = 0; at < count; at++)
            running +=
                time_overlap(times->reader->span_at(times->state, thread, at).when, ALL_TIME);
    }
    return time_in_seconds(running) /
           values_get(&run->loaded->values, TOTAL_SLOT, column_index(metric, INCLUSIVE));
}

struct lanes run_workers(struct run *run, uint32_t metric)
{
    const struct profile *profile = run->loaded;
    struct lanes workers = lanes_make(profile, run_roles(run), &run->selected, PER_WORKER);
    if (!workers.helper_count || !run->profile->threads.reader)
        return workers;
    double *totals = allocate(profile->threads.count, sizeof *totals);
    ledger_add_totals(run, metric, totals);
    struct worker_role *roles = duplicate(run_roles(run), profile->threads.count, sizeof *roles);
    bool workers_have_cost = false;
    for (uint32_t thread = 0; thread < profile->threads.count; thread++) {
        workers_have_cost |= workers.of_thread[thread] != NO_ID && totals[thread] != 0;
        roles[thread].is_worker = totals[thread] != 0;
    }
    struct lanes others = !workers.first_threads.count
                              ? lanes_make(profile, NULL, &run->selected, PER_THREAD)
                              : lanes_make(profile, roles, &run->selected, PER_RANK);
    bool use_others = !workers_have_cost && others.first_threads.count;
    lanes_free(use_others ? &workers : &others);
    free(roles);
    free(totals);
    return use_others ? others : workers;
}

static double stored_maximum(const struct run *run, uint32_t metric)
{
    uint32_t maximum = event_find_statistic(&run->profile->metrics, metric, "Max");
    return maximum == NO_ID ? NAN : run->totals[column_index(maximum, INCLUSIVE)];
}

/* Sets `length->longest`. If the metric has values by thread, this also sets `length->workers` to
 * the number of lanes. If it has none, `longest` is the profile's stored maximum, or else the mean.
 */
static void find_longest(struct run *run, uint32_t metric, const struct lanes *workers,
                         struct run_length *length)
{
    uint32_t count = run->loaded->threads.count;
    if (count < 2 || !run->profile->threads.reader ||
        run->profile->metrics.items[metric].no_threads) {
        length->longest = stored_maximum(run, metric);
        length->is_mean = length->workers > 1 && !(length->longest > 0);
        if (!(length->longest > 0))
            length->longest = run->totals[column_index(metric, INCLUSIVE)] / length->workers;
        return;
    }
    double *by_thread = allocate(count, sizeof *by_thread);
    ledger_add_totals(run, metric, by_thread);
    double *by_worker = allocate(workers->first_threads.count, sizeof *by_worker);
    lanes_sum_threads(workers, by_thread, count, by_worker);
    /* A worker's other threads run only while its lead thread waits, so the lead thread's total is
     * the worker's length. Lanes that stand in for workers (see run_workers) use their sum. */
    for (size_t at = 0; at < workers->first_threads.count; at++)
        length->longest = fmax(length->longest, workers->per == PER_WORKER
                                                    ? by_thread[workers->first_threads.items[at]]
                                                    : by_worker[at]);
    free(by_worker);
    length->workers = (uint32_t)workers->first_threads.count;
    free(by_thread);
}

struct run_length run_length(struct run *run, uint32_t metric)
{
    /* If the longest "worker" costs much more than the elapsed time, it is really a sum of several
     * threads. */
    const double max_ratio_to_elapsed = 1.25;

    struct lanes workers = run_workers(run, metric);
    struct run_length length = {measure_elapsed(run, &workers), .workers = run_count_workers(run)};
    find_longest(run, metric, &workers, &length);
    lanes_free(&workers);

    const struct metric *definition = &run->profile->metrics.items[metric];
    enum event_meaning meaning = event_meaning(definition);
    struct unit unit = unit_parse(definition->unit);
    length.seconds_per_unit = unit.dimension == DIMENSION_TIME ? unit.size / NANOSECONDS_PER_SECOND
                              : meaning == MEANS_CYCLES        ? seconds_per_cycle(run, metric)
                                                               : NAN;
    double elapsed_in_units = length.elapsed / length.seconds_per_unit;
    length.is_elapsed =
        (meaning == MEANS_CPU_TIME || meaning == MEANS_WALL_TIME || meaning == MEANS_CYCLES) &&
        isfinite(elapsed_in_units) && length.longest <= max_ratio_to_elapsed * elapsed_in_units;
    /* An elapsed time that a worker's cost contradicts is dropped. A GPU's streams overlap, so
     * their sum may well exceed it. */
    if (meaning != MEANS_GPU_TIME && length.longest > max_ratio_to_elapsed * elapsed_in_units)
        length.elapsed = NAN;
    length.length = length.is_elapsed ? elapsed_in_units : length.longest;
    return length;
}
