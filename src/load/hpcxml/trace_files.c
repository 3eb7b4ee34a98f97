#include "load/hpcxml/trace_files.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/path.h"
#include "model/profile.h"

#include <stdlib.h>
#include <string.h>

#define DB_MAGIC "HPCPROF-tracedb_"
#define HPCTRACE_MAGIC "HPCRUN-trace______"
#define JOINED_END "\xff\xff\xff\xff\xde\xad\xf0\x0d"

/* The layouts of trace.db with its rows, of a .hpctrace file, and of experiment.mt with its
 * entries. A name that ends in _AT is a field's offset within its header, row or entry. */
enum { DB_HEADER_BYTES = 40, DB_MAJOR_AT = 16, DB_COUNT_AT = 18, DB_TABLE_AT = 32 };
enum { ROW_BYTES = 22, ROW_FIRST_AT = 6, ROW_END_AT = 14 };
enum { HPCTRACE_HEADER_BYTES = 24, HPCTRACE_LAST_DIGIT_AT = 22, FLAGS_BYTES = 8 };
enum { JOINED_HEADER_BYTES = 8, JOINED_COUNT_AT = 4, JOINED_END_BYTES = 8 };
enum { ENTRY_BYTES = 16, ENTRY_THREAD_AT = 4, ENTRY_OFFSET_AT = 8 };

/* With HPCToolkit's data-centric flag, each record of a .hpctrace file also has a metric id. */
enum { DATA_CENTRIC_FLAG = 1, METRIC_ID_BYTES = 4 };

enum { MAX_WARNINGS = 10 };

struct finder {
    struct trace_files *files;
    struct profile *profile;
    size_t problem_count;
};

static uint64_t number_at(struct bytes bytes, uint64_t offset, size_t width)
{
    return read_unsigned(bytes.at + offset, width, ENDIAN_BIG);
}

static void add_track(struct trace_files *files, struct hpc_track track, struct trace_owner owner)
{
    array_push(&files->trace.tracks, track);
    array_push(&files->owners, owner);
}

static bool list_trace_db(struct trace_files *files, const char *path, struct error *error)
{
    if (!hpc_trace_map(&files->trace, path, error))
        return false;
    struct bytes file = files->trace.file;
    if (file.size < DB_HEADER_BYTES || !bytes_start_with(file, DB_MAGIC) ||
        file.at[DB_MAJOR_AT] != 1)
        return fail_at_byte(error, path, 0, "not the trace.db of a version 4.0 experiment");
    uint64_t count = number_at(file, DB_COUNT_AT, 4);
    uint64_t row = number_at(file, DB_TABLE_AT, 8);
    if (count && !bytes_in_bounds(file, row, count, ROW_BYTES))
        return fail_at_byte(error, path, file.size, "truncated in its table of traces");
    for (; count--; row += ROW_BYTES) {
        uint64_t offsets[] = {number_at(file, row + ROW_FIRST_AT, 8),
                              number_at(file, row + ROW_END_AT, 8)};
        struct hpc_track track;
        if (offsets[0] == offsets[1])
            continue;
        if (!hpc_trace_make_track(&files->trace, path, row, offsets, &track, error))
            return false;
        add_track(files, track,
                  (struct trace_owner){.position = (uint32_t)number_at(file, row, 4)});
    }
    return true;
}

static void warn(struct finder *finder, const char *path, uint64_t offset, const char *problem)
{
    struct error error = {0};
    fail_at_byte(&error, path, offset, "%s", problem);
    if (finder->problem_count++ < MAX_WARNINGS)
        profile_warn(finder->profile, "%s", error.text);
}

/* Returns the track of one thread's .hpctrace data, which runs from `start` to the end of
 * `bytes`. The track has no records if the data is empty or its header is damaged. */
static struct hpc_track read_hpctrace_header(struct finder *finder, const char *path,
                                             struct bytes bytes, uint64_t start)
{
    struct hpc_track track = {.offset = start + HPCTRACE_HEADER_BYTES, .stride = HPC_RECORD_BYTES};
    if (start == bytes.size)
        return track;
    const unsigned char *header = bytes.at + start;
    bool has_header = track.offset <= bytes.size &&
                      !memcmp(header, HPCTRACE_MAGIC "01.0", HPCTRACE_LAST_DIGIT_AT);
    /* Versions after "01.00" add flags to the header. */
    bool has_flags = has_header && header[HPCTRACE_LAST_DIGIT_AT] != '0';
    if (!has_header || (has_flags && !bytes_in_bounds(bytes, track.offset, 1, FLAGS_BYTES))) {
        warn(finder, path, start, "the header of a thread's trace is damaged, so it is left out");
        return track;
    }
    if (has_flags) {
        if (number_at(bytes, track.offset, FLAGS_BYTES) & DATA_CENTRIC_FLAG)
            track.stride += METRIC_ID_BYTES;
        track.offset += FLAGS_BYTES;
    }
    track.count = (bytes.size - track.offset) / track.stride;
    if ((bytes.size - track.offset) % track.stride)
        warn(finder, path, bytes.size, "truncated in a trace's last record, which is left out");
    return track;
}

static bool list_joined_tracks(struct finder *finder, const char *path, struct error *error)
{
    if (!hpc_trace_map(&finder->files->trace, path, error))
        return false;
    struct bytes file = finder->files->trace.file;
    if (file.size < JOINED_HEADER_BYTES + JOINED_END_BYTES ||
        memcmp(file.at + file.size - JOINED_END_BYTES, JOINED_END, JOINED_END_BYTES) != 0)
        return fail_at_byte(error, path, file.size, "truncated: it has no end mark");
    file.size -= JOINED_END_BYTES;
    uint64_t count = number_at(file, JOINED_COUNT_AT, 4);
    if (count > LIMIT_THREADS || !bytes_in_bounds(file, JOINED_HEADER_BYTES, count, ENTRY_BYTES))
        return fail_at_byte(error, path, JOINED_COUNT_AT,
                            "damaged: the number of threads is too large");
    for (uint64_t entry = JOINED_HEADER_BYTES; count--; entry += ENTRY_BYTES) {
        uint64_t start = number_at(file, entry + ENTRY_OFFSET_AT, 8);
        uint64_t end =
            count ? number_at(file, entry + ENTRY_BYTES + ENTRY_OFFSET_AT, 8) : file.size;
        if (start > end || end > file.size)
            return fail_at_byte(error, path, entry, "damaged: a thread's trace is out of place");
        struct trace_owner owner = {
            .name = {.rank = number_at(file, entry, 4),
                     .thread = number_at(file, entry + ENTRY_THREAD_AT, 4)}};
        add_track(finder->files,
                  read_hpctrace_header(finder, path, (struct bytes){file.at, end}, start), owner);
    }
    return true;
}

static void list_hpctrace_files(struct finder *finder, const char *pattern)
{
    path_list paths = {0};
    path_list_matching(&paths, finder->profile->directory, pattern);
    array_each (path, &paths) {
        struct error error = {0};
        struct bytes file = {0};
        if (!bytes_map(&file, *path, &error) && finder->problem_count++ < MAX_WARNINGS)
            profile_warn(finder->profile, "%s; that thread's trace is left out", error.text);
        struct hpc_track track = read_hpctrace_header(finder, *path, file, 0);
        track.path = *path;
        bytes_unmap(&file);
        struct trace_owner owner = {0};
        if (!metric_db_name_parse(&owner.name, finder->profile, *path))
            owner.name = (struct metric_db_name){.rank = NO_NUMBER};
        add_track(finder->files, track, owner);
    }
    array_free(&paths);
}

bool trace_files_find(struct trace_files *files, struct profile *profile,
                      const struct tables *tables, bool has_profile_db)
{
    struct finder finder = {files, profile, 0};
    struct error error = {0};
    char *path = path_join(profile->directory, has_profile_db ? "trace.db" : "experiment.mt");
    if (path_is_regular(path) && !(has_profile_db ? list_trace_db(files, path, &error)
                                                  : list_joined_tracks(&finder, path, &error))) {
        profile_warn(profile, "%s; the trace is left out", error.text);
        trace_files_free(files);
    }
    free(path);
    if (!has_profile_db && !files->trace.file.size)
        list_hpctrace_files(&finder, tables->trace_pattern
                                         ? profile_text(profile, tables->trace_pattern)
                                         : "*.hpctrace");
    if (finder.problem_count > MAX_WARNINGS)
        profile_warn(profile, "%zu more traces are damaged", finder.problem_count - MAX_WARNINGS);
    files->trace.order = ENDIAN_BIG;
    files->trace.ticks_per_second =
        has_profile_db ? NANOSECONDS_PER_SECOND : tables->ticks_per_second;
    return hpc_trace_record_count(&files->trace) > 0;
}

void trace_files_free(struct trace_files *files)
{
    hpc_trace_free(&files->trace);
    array_free(&files->owners);
}
