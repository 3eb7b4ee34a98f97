#include "load/hpcdb/db_trace.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/watch.h"
#include "load/hpc_trace.h"
#include "load/hpcdb/db_file.h"
#include "load/hpcdb/db_threads.h"
#include "model/profile.h"

#include <stdlib.h>

static const struct db_layout traces_layout = {"traces", 0x00, 0x08, 4, 0x0c, 1, 24};

enum { TRACES_HEADER_SIZE = 0x0d, FIRST_AT = 0x08, END_AT = 0x10 };

/* Until db_attach_trace, the tracks are indexed by their position in profile.db. */
static bool list_tracks(struct database *db, const struct db_file *file, struct error *error)
{
    struct db_array traces =
        db_read_array(file, db_section(file, 0, TRACES_HEADER_SIZE, error), &traces_layout, error);
    array_extend(&db->trace.tracks, db->profiles.count);
    for (uint64_t at = 0; at < traces.count && !failed(error); at++) {
        db_record entry = db_element(traces, at);
        uint64_t position = db_number(entry, 4);
        uint64_t offsets[] = {db_pointer(entry + FIRST_AT), db_pointer(entry + END_AT)};
        if (offsets[0] == offsets[1])
            continue;
        if (position >= db->profiles.count || !db_is_thread(db, position) ||
            db->trace.tracks.items[position].count)
            return db_fail(file, entry, error, "a trace belongs to no thread of profile.db");
        hpc_trace_make_track(&db->trace, file->path, (uint64_t)(entry - file->bytes.at), offsets,
                             &db->trace.tracks.items[position], error);
    }
    return !failed(error);
}

static void warn_trace_left_out(struct database *db, const struct error *error)
{
    profile_warn(db->profile, "%s; the trace is left out", error->text);
}

void db_open_trace(struct database *db, char *path)
{
    if (!path_is_regular(path)) {
        free(path);
        return;
    }
    struct error error = {0};
    struct db_file file = {0};
    watch_add(&db->trace.watch, path, WATCH_MAPPED);
    bool opened = db_open(&file, path, DB_TRACE, &error);
    db->trace.file = file.bytes;
    db->trace.ticks_per_second = NANOSECONDS_PER_SECOND;
    db->has_trace = opened && list_tracks(db, &file, &error) && hpc_trace_record_count(&db->trace);
    free(file.path);
    if (failed(&error))
        warn_trace_left_out(db, &error);
}

void db_attach_trace(struct database *db)
{
    struct error error = {0};
    if (!db->has_trace)
        return;
    if (!db_sort_threads(db, &error)) {
        warn_trace_left_out(db, &error);
        return;
    }
    struct hpc_trace *trace = &db->trace;
    struct hpc_track *by_position =
        duplicate(trace->tracks.items, trace->tracks.count, sizeof *by_position);
    trace->tracks.count = db->profile->threads.count;
    for (size_t thread = 0; thread < trace->tracks.count; thread++)
        trace->tracks.items[thread] = by_position[db->position_by_thread[thread]];
    free(by_position);
    hpc_trace_attach(trace, db->profile);
}
