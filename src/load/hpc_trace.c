#include "load/hpc_trace.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/scan_fixed.h"
#include "model/threads/thread.h"
#include "model/time/range.h"
#include "model/time/times.h"

#include <stdlib.h>
#include <string.h>

enum { TIME_BYTES = 8, ID_BYTES = 4 };
/* A trace with more records than this is checked in full only by a thorough scan. */
enum { ALWAYS_CHECKED_RECORDS = 2000000 };
enum { MAX_KEPT_MAPPINGS = 8000 }; /* Linux allows a process 65,530 mappings */

struct open_trace {
    struct hpc_trace trace;
    uint64_t record_count, dropped_records;
    size_t mapping_count; /* how many tracks have their file mapped */
    bool has_tick_range;
    uint64_t first_tick, last_tick;
    uint64_t tick_nanoseconds; /* 0 if a tick is not a whole number of nanoseconds */
};

static const unsigned char *record_at(const struct hpc_trace *trace, const struct hpc_track *track,
                                      uint64_t position)
{
    const unsigned char *first = track->repaired ? track->repaired
                                 : track->path   ? track->mapping.at + track->offset
                                                 : trace->file.at + track->offset;
    return first + position * track->stride;
}

/* Branches on the byte order here, so that each read compiles to one instruction. */
static inline uint64_t read_number(const struct hpc_trace *trace, const unsigned char *at,
                                   size_t width)
{
    return trace->order == ENDIAN_BIG ? read_unsigned(at, width, ENDIAN_BIG)
                                      : read_unsigned(at, width, ENDIAN_LITTLE);
}

static inline uint32_t record_slot(const struct hpc_trace *trace, const unsigned char *record)
{
    return id_table_get(&trace->slot_by_id, read_number(trace, record + TIME_BYTES, ID_BYTES));
}

/* Returns nanoseconds since the trace's first record. */
static inline int64_t tick_to_time(const struct open_trace *open, uint64_t tick)
{
    uint64_t ticks = tick > open->first_tick ? tick - open->first_tick : 0;
    uint64_t time;
    if (!open->tick_nanoseconds) {
        double real = (double)ticks * NANOSECONDS_PER_SECOND / (double)open->trace.ticks_per_second;
        return real < (double)MAX_FIXED_POINT ? (int64_t)real : MAX_FIXED_POINT;
    }
    return __builtin_mul_overflow(ticks, open->tick_nanoseconds, &time) || time > MAX_FIXED_POINT
               ? MAX_FIXED_POINT
               : (int64_t)time;
}

static inline int64_t record_time(const struct open_trace *open, const unsigned char *record)
{
    return tick_to_time(open, read_number(&open->trace, record, TIME_BYTES));
}

/* Maps the track's own file, if it has one and the records are still read from it. This may unmap
 * all other tracks. */
static bool map_track(struct open_trace *open, struct hpc_track *track, struct error *error)
{
    if (!track->path || track->repaired || !track->count)
        return true;
    if (!watch_check_file(&open->trace.watch, track->watch_index, error) || track->mapping.size)
        return !failed(error);
    if (open->mapping_count++ == MAX_KEPT_MAPPINGS) {
        array_each (other, &open->trace.tracks)
            bytes_unmap(&other->mapping);
        open->mapping_count = 1;
    }
    if (bytes_map(&track->mapping, track->path, error) &&
        bytes_in_bounds(track->mapping, track->offset, track->count, track->stride))
        return true;
    bytes_unmap(&track->mapping);
    return fail(error, "%s: it has become shorter since it was opened", track->path);
}

static bool is_track_valid(const struct hpc_trace *trace, const struct hpc_track *track)
{
    const unsigned char *record = record_at(trace, track, 0);
    uint64_t previous_tick = 0;
    for (uint64_t left = track->count; left--; record += track->stride) {
        uint64_t tick = read_number(trace, record, TIME_BYTES);
        if (tick < previous_tick || record_slot(trace, record) == NO_ID)
            return false;
        previous_tick = tick;
    }
    return true;
}

struct sort_key {
    uint64_t tick, position;
};

static int by_tick(const void *left, const void *right)
{
    const struct sort_key *a = left;
    const struct sort_key *b = right;
    return a->tick != b->tick ? COMPARE(a->tick, b->tick) : COMPARE(a->position, b->position);
}

/* Replaces the track's records with a copy that is sorted by time, and omits those of unknown
 * scopes. */
static void repair_track(struct open_trace *open, struct hpc_track *track)
{
    const struct hpc_trace *trace = &open->trace;
    ARRAY(struct sort_key) keys = {0};
    for (uint64_t at = 0; at < track->count; at++) {
        const unsigned char *record = record_at(trace, track, at);
        if (record_slot(trace, record) != NO_ID)
            array_push(&keys, (struct sort_key){read_number(trace, record, TIME_BYTES), at});
    }
    array_sort(&keys, by_tick);
    unsigned char *copy = allocate(keys.count, HPC_RECORD_BYTES);
    for (size_t at = 0; at < keys.count; at++)
        memcpy(copy + at * HPC_RECORD_BYTES, record_at(trace, track, keys.items[at].position),
               HPC_RECORD_BYTES);
    open->dropped_records += track->count - keys.count;
    open->has_tick_range = false;
    track->repaired = copy;
    track->count = keys.count;
    track->stride = HPC_RECORD_BYTES;
    array_free(&keys);
}

/* Repairs the tracks that are out of order or name unknown scopes. A CPU thread writes its records
 * in order, unless the file is damaged. A GPU's records are written as they arrive, so they are
 * checked even if `checks_all` is false. */
static bool check_tracks(struct open_trace *open, bool checks_all, const struct progress *progress,
                         struct error *error)
{
    for (size_t at = 0, count = open->trace.tracks.count; at < count; at++) {
        struct hpc_track *track = &open->trace.tracks.items[at];
        if (track->is_checked || !(checks_all || track->is_gpu_stream))
            continue;
        if (!progress_report(progress, "checking the trace", (double)at / (double)count, error) ||
            !map_track(open, track, error))
            return false;
        if (track->count && !is_track_valid(&open->trace, track))
            repair_track(open, track);
        track->is_checked = true;
    }
    return true;
}

/* Finds the trace's first and last tick, and the length of a tick. */
static bool find_tick_range(struct open_trace *open, const struct progress *progress,
                            struct error *error)
{
    /* A time since 1970 is above this in nanoseconds, and below it in microseconds. */
    const uint64_t min_nanosecond_timestamp = 100000000000000000;
    struct hpc_trace *trace = &open->trace;
    open->first_tick = UINT64_MAX;
    open->last_tick = 0;
    array_each (track, &trace->tracks) {
        if (!progress_report(progress, "checking the trace", -1, error) ||
            !map_track(open, track, error))
            return false;
        if (!track->count)
            continue;
        uint64_t first = read_number(trace, record_at(trace, track, 0), TIME_BYTES);
        uint64_t last = read_number(trace, record_at(trace, track, track->count - 1), TIME_BYTES);
        open->first_tick = first < open->first_tick ? first : open->first_tick;
        open->last_tick = last > open->last_tick ? last : open->last_tick;
    }
    uint64_t rate = trace->ticks_per_second;
    open->tick_nanoseconds = !rate ? (open->last_tick > min_nanosecond_timestamp ? 1 : 1000)
                             : NANOSECONDS_PER_SECOND % rate == 0 ? NANOSECONDS_PER_SECOND / rate
                                                                  : 0;
    open->has_tick_range = true;
    return true;
}

static bool scan_trace(void *state, bool thorough, struct time_extent *result,
                       const struct progress *progress, struct error *error)
{
    struct open_trace *open = state;
    thorough |= open->record_count <= ALWAYS_CHECKED_RECORDS;
    if ((open->trace.file.size && !watch_check(&open->trace.watch, error)) ||
        !check_tracks(open, thorough, progress, error) ||
        (!open->has_tick_range && !find_tick_range(open, progress, error)))
        return false;
    *result = (struct time_extent){tick_to_time(open, open->last_tick), open->dropped_records};
    return true;
}

/* Returns the position of the last record that begins before a time, or else 0. */
static uint64_t position_before(const struct open_trace *open, const struct hpc_track *track,
                                int64_t time)
{
    uint64_t low = 0;
    for (uint64_t high = track->count; high - low > 1;) {
        uint64_t middle = low + (high - low) / 2;
        if (record_time(open, record_at(&open->trace, track, middle)) < time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static bool add_costs(void *state, uint32_t thread, struct time_range range,
                      struct own_costs *costs, struct error *error)
{
    struct open_trace *open = state;
    struct hpc_track *track = &open->trace.tracks.items[thread];
    if (!map_track(open, track, error) || !track->count)
        return !failed(error);
    uint64_t position = position_before(open, track, range.from);
    const unsigned char *record = record_at(&open->trace, track, position);
    struct time_range when = {.to = record_time(open, record)};
    for (; ++position < track->count && when.to < range.to; record += track->stride) {
        when = (struct time_range){when.to, record_time(open, record + track->stride)};
        uint32_t slot = record_slot(&open->trace, record);
        if (slot != TOTAL_SLOT && slot != NO_ID)
            own_costs_add(costs, slot, CHANNEL_FIRST_METRIC, time_overlap(when, range));
    }
    return true;
}

static size_t count_spans(void *state, uint32_t thread, struct error *error)
{
    struct open_trace *open = state;
    struct hpc_track *track = &open->trace.tracks.items[thread];
    return map_track(open, track, error) && track->count ? track->count - 1 : 0;
}

static struct time_span span_at(void *state, uint32_t thread, size_t position)
{
    const struct open_trace *open = state;
    const struct hpc_track *track = &open->trace.tracks.items[thread];
    const unsigned char *record = record_at(&open->trace, track, position);
    uint32_t slot = record_slot(&open->trace, record);
    return (struct time_span){
        {record_time(open, record), record_time(open, record + track->stride)},
        slot == NO_ID ? TOTAL_SLOT : slot};
}

static void close_trace(void *state)
{
    struct open_trace *open = state;
    hpc_trace_free(&open->trace);
    free(open);
}

static const struct time_reader reader = {scan_trace, add_costs, count_spans, span_at, close_trace};

bool hpc_trace_map(struct hpc_trace *trace, const char *path, struct error *error)
{
    watch_add(&trace->watch, path, WATCH_MAPPED);
    return bytes_map(&trace->file, path, error);
}

bool hpc_trace_make_track(const struct hpc_trace *trace, const char *path, uint64_t entry_offset,
                          const uint64_t offsets[2], struct hpc_track *track, struct error *error)
{
    uint64_t size = offsets[1] - offsets[0];
    if (offsets[0] > offsets[1] || offsets[1] > trace->file.size || size % HPC_RECORD_BYTES)
        return fail_at_byte(error, path, entry_offset,
                            "truncated or damaged: a thread's records do not fit in the file");
    *track = (struct hpc_track){
        .offset = offsets[0], .count = size / HPC_RECORD_BYTES, .stride = HPC_RECORD_BYTES};
    return true;
}

uint64_t hpc_trace_record_count(const struct hpc_trace *trace)
{
    uint64_t count = 0;
    array_each (track, &trace->tracks)
        count += track->count;
    return count;
}

void hpc_trace_attach(struct hpc_trace *trace, struct profile *profile)
{
    uint64_t count = hpc_trace_record_count(trace);
    if (trace->file.size && count > trace->file.size / HPC_RECORD_BYTES) {
        profile_warn(profile, "%s: damaged: its threads overlap; the trace is left out",
                     trace->watch.files.items[0].path);
        return;
    }
    id_table_put(&trace->slot_by_id, HPC_IDLE_ID, TOTAL_SLOT);
    array_extend(&trace->tracks, profile->threads.count);
    array_each (track, &trace->tracks) {
        uint32_t thread = (uint32_t)(track - trace->tracks.items);
        track->is_gpu_stream = profile_thread(profile, thread).kind == THREAD_GPU_STREAM;
        track->watch_index = trace->watch.files.count;
        if (track->path)
            watch_add(&trace->watch, track->path, WATCH_REOPENED);
    }
    struct open_trace *open = allocate(1, sizeof *open);
    *open = (struct open_trace){*trace, .record_count = count};
    *trace = (struct hpc_trace){0};
    profile->times = (struct times){&reader, open, count, .is_separate_metric = true};
}

void hpc_trace_free(struct hpc_trace *trace)
{
    array_each (track, &trace->tracks) {
        free(track->path);
        free(track->repaired);
        bytes_unmap(&track->mapping);
    }
    array_free(&trace->tracks);
    bytes_unmap(&trace->file);
    watch_free(&trace->watch);
    id_table_free(&trace->slot_by_id);
}
