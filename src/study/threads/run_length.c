#include "study/threads/run_length.h"

#include "base/error.h"
#include "base/memory.h"
#include "classify/events.h"
#include "model/profile.h"
#include "model/threads/thread.h"
#include "model/time/times.h"
#include "model/unit.h"
#include "model/values.h"
#include "study/ledger.h"
#include "study/threads/crew.h"
#include "study/threads/lanes.h"

#include <math.h>
#include <stdlib.h>

struct time_range run_thread_lifetime(const struct run *run, uint32_t thread)
{
    const struct times *times = &run->loaded->times;
    size_t count = times->reader->count_stretches(times->state, thread, run->context->trouble);
    if (!count)
        return (struct time_range){INT64_MAX, 0};
    struct time_range life = {times->reader->stretch_at(times->state, thread, 0).when.from,
                              times->reader->stretch_at(times->state, thread, count - 1).when.to};
    return time_common(life, run->cut->range);
}

/* Ranks may have clocks of their own, so each is measured by itself. Threads without a rank share
 * one clock, and may run one after another. */
static double measure_elapsed(struct run *run, const struct lanes *workers)
{
    const struct profile *profile = run->loaded;
    const struct times *times = &profile->times;
    struct time_survey survey;
    if (!times->reader)
        return profile->stated_elapsed > 0 ? profile->stated_elapsed : NAN;
    if (!times->reader->survey(times->state, false, &survey, *run->context->progress,
                               run->context->trouble))
        return NAN;

    uint32_t count = profile->threads.count;
    const struct worker_role *roles = crew_roles(run);
    struct rank {
        struct time_range life;
        bool has_life, has_worker;
    } *ranks = allocate((size_t)count + 1, sizeof *ranks);
    for (uint32_t thread = 0; thread < count; thread++) {
        struct thread identity = profile_thread(profile, thread);
        struct rank *rank = &ranks[thread_is_of_rank(&identity) ? roles[thread].group : count];
        struct time_range life = run_thread_lifetime(run, thread);
        rank->has_worker |= workers->of_thread[thread] != NO_ID;
        if (life.from > life.to)
            continue;
        rank->life = rank->has_life ? time_union(rank->life, life) : life;
        rank->has_life = true;
    }
    int64_t longest = 0;
    for (struct rank *rank = ranks; rank <= ranks + count; rank++)
        if (rank->has_worker && rank->life.to - rank->life.from > longest)
            longest = rank->life.to - rank->life.from;
    free(ranks);
    return longest ? time_in_seconds(longest) : NAN;
}

/* A sample of cycles stands for the time since the one before it, unless the thread paused. */
static double seconds_per_cycle(const struct run *run, uint32_t metric)
{
    const struct times *times = &run->loaded->times;
    if (!times->reader || !times->are_samples)
        return NAN;
    int64_t running = 0;
    for (uint32_t thread = 0; thread < run->loaded->threads.count; thread++) {
        size_t count = times->reader->count_stretches(times->state, thread, run->context->trouble);
        for (size_t at = 0; at < count; at++)
            running +=
                time_overlap(times->reader->stretch_at(times->state, thread, at).when, ALL_TIME);
    }
    return time_in_seconds(running) /
           values_get(&run->loaded->values, TOTAL_SLOT, column_of(metric, INCLUSIVE));
}

static double stored_maximum(const struct run *run, uint32_t metric)
{
    uint32_t maximum = event_statistic_of(&run->profile->metrics, metric, "Max");
    return maximum == NO_ID ? NAN : run->totals[column_of(maximum, INCLUSIVE)];
}

static void find_longest(struct run *run, uint32_t metric, const struct lanes *workers,
                         struct run_length *length)
{
    uint32_t count = run->loaded->threads.count;
    if (count < 2 || !run->profile->threads.reader ||
        run->profile->metrics.items[metric].no_threads) {
        length->longest = stored_maximum(run, metric);
        length->is_mean = length->workers > 1 && !(length->longest > 0);
        if (!(length->longest > 0))
            length->longest = run->totals[column_of(metric, INCLUSIVE)] / length->workers;
        return;
    }
    double *by_thread = allocate(count, sizeof *by_thread);
    double *by_worker = allocate(workers->first_threads.count + 1, sizeof *by_worker);
    ledger_add_totals(run, metric, by_thread);
    lanes_fold(workers, by_thread, count, by_worker);
    for (size_t at = 0; at < workers->first_threads.count; at++)
        length->longest = fmax(length->longest, by_worker[at]);
    free(by_worker);
    free(by_thread);
}

struct run_length run_length(struct run *run, uint32_t metric)
{
    /* A row that sums up several threads costs more than the clock shows, and is no one worker. */
    const double most_above_elapsed = 1.25;

    struct lanes workers = lanes_make(run->loaded, crew_roles(run), &run->selected, PER_WORKER);
    if (!workers.first_threads.count) {
        lanes_free(&workers);
        workers = lanes_make(run->loaded, NULL, &run->selected, PER_THREAD);
    }
    struct run_length length = {measure_elapsed(run, &workers), .workers = crew_count_workers(run)};
    find_longest(run, metric, &workers, &length);
    lanes_free(&workers);

    const struct metric *own = &run->profile->metrics.items[metric];
    enum event_meaning meaning = event_meaning(own);
    struct unit unit = unit_spelt(own->unit);
    length.seconds_per_unit = unit.dimension == DIMENSION_TIME ? unit.size / NANOSECONDS
                              : meaning == MEANS_CYCLES        ? seconds_per_cycle(run, metric)
                                                               : NAN;
    double elapsed = length.elapsed / length.seconds_per_unit;
    length.is_elapsed =
        (meaning == MEANS_CPU_TIME || meaning == MEANS_WALL_TIME || meaning == MEANS_CYCLES) &&
        isfinite(elapsed) && length.longest <= most_above_elapsed * elapsed;
    length.length = length.is_elapsed ? elapsed : length.longest;
    return length;
}
