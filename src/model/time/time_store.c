#include "model/time/time_store.h"

#include "base/memory.h"
#include "model/profile.h"
#include "model/time/range.h"
#include "model/time/spans.h"

#include <stdlib.h>

struct stored_times {
    struct time_store store;
    const struct profile *profile;
    int64_t length;
    time_span_list *spans; /* by thread; a list is made when its thread is first drawn */
};

void time_store_add(struct time_store *store, uint32_t thread, struct time_record record)
{
    array_extend(&store->threads, (size_t)thread + 1);
    array_push(&store->threads.items[thread], record);
}

void time_store_add_schedule(struct time_store *store, uint32_t thread,
                             struct schedule_record record)
{
    array_extend(&store->schedules, (size_t)thread + 1);
    array_push(&store->schedules.items[thread], record);
}

void time_store_trim(struct time_store *store, uint32_t thread)
{
    if (thread < store->threads.count)
        array_trim(&store->threads.items[thread]);
}

void time_store_add_store(struct time_store *store, const struct time_store *other, uint32_t thread,
                          const uint32_t *slots)
{
    array_each (records, &other->threads) {
        array_each (record, records) {
            struct time_record moved = *record;
            moved.slot = slots[moved.slot];
            time_store_add(store, thread, moved);
        }
    }
}

void time_store_move_costs(struct time_store *store, const uint32_t *moved_to)
{
    array_each (records, &store->threads)
        array_each (record, records)
            if (record->kind != TIME_CALL && moved_to[record->slot])
                record->slot = moved_to[record->slot];
}

static void renumber_schedules(struct time_store *store, const uint32_t *threads, size_t count)
{
    array_extend(&store->schedules, count);
    schedule_list *old = duplicate(store->schedules.items, count, sizeof *old);
    for (size_t thread = 0; thread < count; thread++) {
        array_each (record, &old[thread])
            if (record->kind == SCHEDULE_WAITS_FOR)
                record->number = threads[record->number];
        store->schedules.items[threads[thread]] = old[thread];
    }
    free(old);
}

void time_store_renumber(struct time_store *store, const uint32_t *slots, const uint32_t *threads,
                         size_t thread_count)
{
    for (size_t thread = 0; slots && thread < store->threads.count; thread++)
        array_each (record, &store->threads.items[thread])
            record->slot = slots[record->slot];
    if (!threads || !store->threads.count)
        return;
    array_extend(&store->threads, thread_count);
    time_record_list *old = duplicate(store->threads.items, thread_count, sizeof *old);
    for (size_t thread = 0; thread < thread_count; thread++)
        store->threads.items[threads[thread]] = old[thread];
    free(old);
    if (store->schedules.count)
        renumber_schedules(store, threads, thread_count);
}

void time_store_free(struct time_store *store)
{
    array_each (records, &store->threads)
        array_free(records);
    array_free(&store->threads);
    array_each (schedule, &store->schedules)
        array_free(schedule);
    array_free(&store->schedules);
}

static bool scan(void *state, bool thorough, struct time_extent *result,
                 const struct progress *progress, struct error *error)
{
    (void)thorough, (void)progress, (void)error;
    const struct stored_times *stored = state;
    *result = (struct time_extent){.length = stored->length};
    return true;
}

static bool add_costs(void *state, uint32_t thread, struct time_range range,
                      struct own_costs *costs, struct error *error)
{
    (void)error;
    const struct stored_times *stored = state;
    array_each (record, &stored->store.threads.items[thread]) {
        bool starts_inside = time_contains(range, record->time);
        int64_t amount = starts_inside ? record->amount : 0;
        if (record->kind != TIME_SAMPLE)
            amount = time_overlap(range,
                                  (struct time_range){record->time, record->time + record->amount});
        own_costs_add(costs, record->slot, CHANNEL_FIRST_METRIC + record->metric, amount);
        if (record->metric && stored->store.first_metric_is_sum)
            own_costs_add(costs, record->slot, CHANNEL_FIRST_METRIC, amount);
        if (record->kind == TIME_CALL)
            own_costs_add(costs, record->slot, CHANNEL_CALLS, starts_inside);
    }
    return true;
}

static size_t count_spans(void *state, uint32_t thread, struct error *error)
{
    (void)error;
    struct stored_times *stored = state;
    const time_record_list *records = &stored->store.threads.items[thread];
    time_span_list *spans = &stored->spans[thread];
    if (!spans->count)
        *spans = stored->profile->times.are_samples ? spans_from_samples(records, stored->profile)
                                                    : spans_from_records(records);
    return spans->count;
}

static struct time_span span_at(void *state, uint32_t thread, size_t position)
{
    const struct stored_times *stored = state;
    return stored->spans[thread].items[position];
}

static void close_stored_times(void *state)
{
    struct stored_times *stored = state;
    for (size_t thread = 0; thread < stored->store.threads.count; thread++)
        array_free(&stored->spans[thread]);
    free(stored->spans);
    time_store_free(&stored->store);
    free(stored);
}

static const struct time_reader reader = {scan, add_costs, count_spans, span_at,
                                          close_stored_times};

/* Sets the record count and the flags of `times`. Returns the range that the records cover. */
static struct time_range summarize_records(const struct time_store *store, struct times *times)
{
    struct time_range covered = {INT64_MAX, INT64_MIN};
    array_each (records, &store->threads) {
        times->record_count += records->count;
        array_each (record, records) {
            int64_t end = record->time + (record->kind == TIME_SAMPLE ? 0 : record->amount);
            covered.from = record->time < covered.from ? record->time : covered.from;
            covered.to = end > covered.to ? end : covered.to;
            times->are_samples |= record->kind == TIME_SAMPLE;
            times->counts_calls |= record->kind == TIME_CALL;
        }
    }
    /* A trace that has calls or count metrics is not one of samples, even if it has some. */
    times->are_samples &= !times->counts_calls && !times->first_count_metric;
    return covered;
}

void time_store_commit(struct time_store *store, struct profile *profile)
{
    struct time_range covered = summarize_records(store, &profile->times);
    if (!profile->times.record_count) {
        time_store_free(store);
        return;
    }
    array_extend(&store->threads, (size_t)profile->threads.count);
    array_each (records, &store->threads)
        array_each (record, records)
            record->time -= covered.from;
    if (store->schedules.count)
        array_extend(&store->schedules, (size_t)profile->threads.count);
    array_each (schedule, &store->schedules)
        array_each (record, schedule)
            record->when = (struct time_range){record->when.from - covered.from,
                                               record->when.to - covered.from};
    profile->times.schedules = store->schedules.items;
    struct stored_times *stored = allocate(1, sizeof *stored);
    *stored = (struct stored_times){*store, profile, covered.to - covered.from,
                                    allocate(store->threads.count, sizeof *stored->spans)};
    *store = (struct time_store){0};
    profile->times.reader = &reader;
    profile->times.state = stored;
}

bool time_store_ranks_overlap(const struct profile *profile)
{
    const struct stored_times *stored = profile->times.state;
    struct time_range shared = ALL_TIME;
    struct time_range rank_range = {INT64_MAX, 0};
    for (uint32_t thread = 0; stored && thread < profile->threads.count; thread++) {
        array_each (record, &stored->store.threads.items[thread]) {
            rank_range.from = record->time < rank_range.from ? record->time : rank_range.from;
            rank_range.to = record->time > rank_range.to ? record->time : rank_range.to;
        }
        if (thread + 1 < profile->threads.count &&
            profile_thread(profile, thread + 1).rank == profile_thread(profile, thread).rank)
            continue;
        shared = time_intersection(shared, rank_range);
        rank_range = (struct time_range){INT64_MAX, 0};
    }
    return shared.from <= shared.to;
}
