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
struct member {
    struct thread identity;
    /* Its number among the threads with values, and its track; either may be NO_ID. */
    uint32_t with_values, track;
};

typedef ARRAY(struct member) member_list;

/* A thread reader for all members, which wraps the reader of those with values. */
struct combined_reader {
    const struct profile *profile;
    struct threads with_values;
    member_list members;
};

static void put_unknown(const struct profile *profile, struct values *values)
{
    struct cell_sums sums = {0};
    for (uint32_t column = column_of(0, INCLUSIVE); column < column_count(profile->metrics.count);
         column += SIDES)
        cell_sums_add(&sums, column, NAN);
    cell_sums_put(&sums, values, TOTAL_SLOT);
    cell_sums_free(&sums);
}

static bool read_thread(void *state, uint32_t thread, struct values *values, struct error *error)
{
    const struct combined_reader *combined = state;
    uint32_t with_values = combined->members.items[thread].with_values;
    if (with_values != NO_ID)
        return combined->with_values.reader->read_thread(combined->with_values.state, with_values,
                                                         values, error);
    put_unknown(combined->profile, values);
    return true;
}

static bool add_across(void *state, uint32_t slot, uint32_t column, double *sums,
                       struct error *error)
{
    const struct combined_reader *combined = state;
    double *known = allocate(combined->with_values.count, sizeof *known);
    if (combined->with_values.reader)
        combined->with_values.reader->add_across(combined->with_values.state, slot, column, known,
                                                 error);
    array_each (member, &combined->members)
        *sums++ += member->with_values == NO_ID ? NAN : known[member->with_values];
    free(known);
    return !failed(error);
}

static void close_reader(void *state)
{
    struct combined_reader *combined = state;
    if (combined->with_values.reader)
        combined->with_values.reader->close(combined->with_values.state);
    array_free(&combined->members);
    free(combined);
}

static const struct thread_reader reader = {read_thread, add_across, NULL, close_reader};

static int64_t number_of(const struct thread *thread)
{
    return thread->number == UNNUMBERED ? 0 : thread->number;
}

static int by_label(const struct member *a, const struct member *b)
{
    return a->identity.rank != b->identity.rank
               ? ORDER((uint64_t)a->identity.rank, (uint64_t)b->identity.rank)
               : ORDER(number_of(&a->identity), number_of(&b->identity));
}

static int by_label_and_process(const void *left, const void *right)
{
    const struct member *a = left;
    const struct member *b = right;
    int order = by_label(a, b);
    return order ? order
           : a->identity.process != b->identity.process
               ? ORDER(a->identity.process, b->identity.process)
               : ORDER(map_key(a->with_values, a->track), map_key(b->with_values, b->track));
}

/* Forked processes can have the same rank and thread number. A joined file has no process ids to
 * tell them apart, but keeps their order. */
static int compare_owners(const struct member *a, const struct member *b)
{
    int order = by_label(a, b);
    if (order || a->identity.process == UNNUMBERED || b->identity.process == UNNUMBERED)
        return order;
    return ORDER(a->identity.process, b->identity.process);
}

static member_list merge_members(member_list with_values, member_list traced)
{
    member_list all = {0};
    array_sort(&with_values, by_label_and_process);
    array_sort(&traced, by_label_and_process);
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

static member_list list_members(const struct trace_files *files, const struct profile *profile)
{
    member_list with_values = {0};
    member_list traced = {0};
    for (uint32_t at = 0; at < profile->identities.count; at++)
        array_push(&with_values, (struct member){profile->identities.items[at], at, NO_ID});
    for (uint32_t at = 0; at < files->owners.count; at++) {
        const char *path = files->trace.tracks.items[at].path;
        struct thread identity = metric_db_name_identify(&files->owners.items[at].name, path, true);
        array_push(&traced, (struct member){identity, NO_ID, at});
    }
    return merge_members(with_values, traced);
}

static void list_threads(struct profile *profile, const member_list *members)
{
    bool has_threads = false;
    array_each (member, members)
        has_threads |= number_of(&member->identity) != 0;
    profile->identities.count = profile->threads.count = 0;
    array_each (member, members) {
        struct thread identity = member->identity;
        identity.label = NULL;
        if (identity.rank != UNNUMBERED)
            identity.number = has_threads ? number_of(&identity) : UNNUMBERED;
        profile_add_thread(profile, identity);
    }
}

/* `tracks` is by thread, with NO_ID for none. */
static void attach(struct hpc_trace *trace, struct profile *profile, const id_list *tracks)
{
    struct hpc_track *found = duplicate(trace->tracks.items, trace->tracks.count, sizeof *found);
    trace->tracks.count = 0;
    array_each (track, tracks)
        array_push(&trace->tracks, *track == NO_ID ? (struct hpc_track){0} : found[*track]);
    free(found);
    hpc_trace_attach(trace, profile);
}

void trace_threads_by_name(struct trace_files *files, struct profile *profile)
{
    struct combined_reader *combined = allocate(1, sizeof *combined);
    *combined = (struct combined_reader){profile, profile->threads, list_members(files, profile)};
    profile->threads = (struct threads){.reader = &reader, .state = combined};
    list_threads(profile, &combined->members);
    array_each (metric, &profile->metrics)
        metric->no_threads |= !combined->with_values.reader && profile->threads.count > 1;

    id_list tracks = {0};
    array_each (member, &combined->members)
        array_push(&tracks, member->track);
    attach(&files->trace, profile, &tracks);
    array_free(&tracks);
    if (!combined->with_values.reader && profile->threads.count == 1)
        profile_close_threads(profile);
}

void trace_threads_by_position(struct trace_files *files, struct profile *profile,
                               const struct profile_db *db)
{
    struct map track_by_position = {0};
    for (uint32_t at = 0; at < files->owners.count; at++)
        map_put(&track_by_position, files->owners.items[at].position, at);
    id_list tracks = {0};
    size_t owned = 0;
    for (uint32_t thread = 0; thread < profile->threads.count; thread++) {
        uint32_t track = map_get(&track_by_position, profile_db_position(db, thread));
        array_push(&tracks, track);
        owned += track != NO_ID;
    }
    if (owned == files->owners.count)
        attach(&files->trace, profile, &tracks);
    else
        profile_warn(profile,
                     "%s: a trace belongs to no thread of profile.db; the trace is left out",
                     files->trace.watch.files.items[0].path);
    array_free(&tracks);
    map_free(&track_by_position);
}
