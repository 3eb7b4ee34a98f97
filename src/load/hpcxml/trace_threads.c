#include "load/hpcxml/trace_threads.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/limits.h"
#include "base/memory.h"
#include "load/hpc_trace.h"
#include "load/hpcxml/metric_db_name.h"
#include "model/profile.h"
#include "model/values.h"

#include <math.h>
#include <stdlib.h>

/* A thread with values, a trace, or both. */
struct merged_thread {
    struct thread identity;
    /* Its number among the threads with values, and its track; either may be NO_ID. */
    uint32_t values_index, track;
};

typedef ARRAY(struct merged_thread) merged_list;

/* A thread reader for the merged threads. It wraps the reader of those that have values. */
struct combined_reader {
    const struct profile *profile;
    struct threads with_values;
    merged_list threads;
};

static void put_unknown_totals(const struct profile *profile, struct values *values)
{
    struct cell_sums sums = {0};
    for (uint32_t column = column_index(0, INCLUSIVE);
         column < column_count(profile->metrics.count); column += SIDE_COUNT)
        cell_sums_add(&sums, column, NAN);
    cell_sums_put(&sums, values, TOTAL_SLOT);
    cell_sums_free(&sums);
}

static bool read_thread(void *state, uint32_t thread, struct values *values, struct error *error)
{
    const struct combined_reader *combined = state;
    uint32_t values_index = combined->threads.items[thread].values_index;
    if (values_index != NO_ID)
        return combined->with_values.reader->read_thread(combined->with_values.state, values_index,
                                                         values, error);
    put_unknown_totals(combined->profile, values);
    return true;
}

static bool add_per_thread(void *state, uint32_t slot, uint32_t column, double *sums,
                           struct error *error)
{
    const struct combined_reader *combined = state;
    double *known = allocate(combined->with_values.count, sizeof *known);
    if (combined->with_values.reader)
        combined->with_values.reader->add_per_thread(combined->with_values.state, slot, column,
                                                     known, error);
    array_each (merged, &combined->threads)
        *sums++ += merged->values_index == NO_ID ? NAN : known[merged->values_index];
    free(known);
    return !failed(error);
}

static void close_reader(void *state)
{
    struct combined_reader *combined = state;
    if (combined->with_values.reader)
        combined->with_values.reader->close(combined->with_values.state);
    array_free(&combined->threads);
    free(combined);
}

static const struct thread_reader reader = {read_thread, add_per_thread, NULL, close_reader};

static int64_t thread_number(const struct thread *thread)
{
    return thread->number == UNKNOWN_NUMBER ? 0 : thread->number;
}

static int by_rank_and_number(const struct merged_thread *a, const struct merged_thread *b)
{
    return a->identity.rank != b->identity.rank
               ? COMPARE((uint64_t)a->identity.rank, (uint64_t)b->identity.rank)
               : COMPARE(thread_number(&a->identity), thread_number(&b->identity));
}

static int by_rank_number_process(const void *left, const void *right)
{
    const struct merged_thread *a = left;
    const struct merged_thread *b = right;
    int order = by_rank_and_number(a, b);
    return order ? order
           : a->identity.process != b->identity.process
               ? COMPARE(a->identity.process, b->identity.process)
               : COMPARE(map_key(a->values_index, a->track), map_key(b->values_index, b->track));
}

/* Returns 0 if a thread and a trace belong together. Forked processes can have the same rank and
 * thread number. hpcviewer's joined files have no process ids to tell them apart, but keep their
 * order, so such threads and traces are paired in order. */
static int compare_owners(const struct merged_thread *a, const struct merged_thread *b)
{
    int order = by_rank_and_number(a, b);
    if (order || a->identity.process == UNKNOWN_NUMBER || b->identity.process == UNKNOWN_NUMBER)
        return order;
    return COMPARE(a->identity.process, b->identity.process);
}

static merged_list merge_thread_lists(merged_list with_values, merged_list traced)
{
    merged_list all = {0};
    array_sort(&with_values, by_rank_number_process);
    array_sort(&traced, by_rank_number_process);
    for (size_t v = 0, t = 0; v < with_values.count || t < traced.count;) {
        int order = v == with_values.count ? 1
                    : t == traced.count    ? -1
                                        : compare_owners(&with_values.items[v], &traced.items[t]);
        array_push(&all, order > 0 ? traced.items[t] : with_values.items[v++]);
        if (order >= 0)
            array_last(&all).track = traced.items[t++].track;
    }
    array_free(&with_values);
    array_free(&traced);
    return all;
}

static merged_list list_merged_threads(const struct trace_files *files,
                                       const struct profile *profile)
{
    merged_list with_values = {0};
    merged_list traced = {0};
    for (uint32_t at = 0; at < profile->thread_identities.count; at++)
        array_push(&with_values,
                   (struct merged_thread){profile->thread_identities.items[at], at, NO_ID});
    for (uint32_t at = 0; at < files->owners.count; at++) {
        const char *path = files->trace.tracks.items[at].path;
        struct thread identity =
            metric_db_name_to_thread(&files->owners.items[at].name, path, true);
        array_push(&traced, (struct merged_thread){identity, NO_ID, at});
    }
    return merge_thread_lists(with_values, traced);
}

static void replace_threads(struct profile *profile, const merged_list *threads)
{
    bool is_multithreaded = false;
    array_each (merged, threads)
        is_multithreaded |= thread_number(&merged->identity) != 0;
    profile->thread_identities.count = profile->threads.count = 0;
    array_each (merged, threads) {
        struct thread identity = merged->identity;
        identity.label = NULL;
        if (identity.rank != UNKNOWN_NUMBER)
            identity.number = is_multithreaded ? thread_number(&identity) : UNKNOWN_NUMBER;
        profile_add_thread(profile, identity);
    }
}

/* Puts the trace's tracks in the order of the threads, and moves the trace into the profile.
 * `tracks` gives each thread's track, or NO_ID. */
static void attach_tracks(struct hpc_trace *trace, struct profile *profile, const id_list *tracks)
{
    struct hpc_track *found = duplicate(trace->tracks.items, trace->tracks.count, sizeof *found);
    trace->tracks.count = 0;
    array_each (track, tracks)
        array_push(&trace->tracks, *track == NO_ID ? (struct hpc_track){0} : found[*track]);
    free(found);
    hpc_trace_attach(trace, profile);
}

void attach_traces_by_name(struct trace_files *files, struct profile *profile)
{
    struct combined_reader *combined = allocate(1, sizeof *combined);
    *combined =
        (struct combined_reader){profile, profile->threads, list_merged_threads(files, profile)};
    profile->threads = (struct threads){.reader = &reader, .state = combined};
    replace_threads(profile, &combined->threads);
    array_each (metric, &profile->metrics)
        metric->no_threads |= !combined->with_values.reader && profile->threads.count > 1;

    id_list tracks = {0};
    array_each (merged, &combined->threads)
        array_push(&tracks, merged->track);
    attach_tracks(&files->trace, profile, &tracks);
    array_free(&tracks);
    /* A lone thread's values are those of the whole profile, so it needs no reader. */
    if (!combined->with_values.reader && profile->threads.count == 1)
        profile_close_threads(profile);
}

void attach_traces_by_position(struct trace_files *files, struct profile *profile,
                               const struct profile_db *db)
{
    struct map track_by_position = {0};
    for (uint32_t at = 0; at < files->owners.count; at++)
        map_put(&track_by_position, files->owners.items[at].position, at);
    id_list tracks = {0};
    size_t matched = 0;
    for (uint32_t thread = 0; thread < profile->threads.count; thread++) {
        uint32_t track = map_get(&track_by_position, profile_db_position(db, thread));
        array_push(&tracks, track);
        matched += track != NO_ID;
    }
    if (matched == files->owners.count)
        attach_tracks(&files->trace, profile, &tracks);
    else
        profile_warn(profile,
                     "%s: a trace belongs to no thread of profile.db; the trace is left out",
                     files->trace.watch.files.items[0].path);
    array_free(&tracks);
    map_free(&track_by_position);
}
