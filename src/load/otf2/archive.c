/* NAME.otf2 is the anchor. Beside it are NAME.def, and NAME/ID.def and NAME/ID.evt for each
 * location, which is OTF2's term for a thread or a GPU stream. */
#include "load/otf2/archive.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/index.h"
#include "base/input.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/scan.h"
#include "load/otf2/definitions.h"
#include "load/otf2/file_end.h"
#include "load/otf2/mpi_events.h"
#include "load/otf2/mpi_waits.h"
#include "load/otf2/region_events.h"
#include "load/otf2/trace_metrics.h"
#include "load/slices/slice_tree.h"
#include "model/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_RECORDS = 4096 }; /* the records that libotf2 reads at a time */

/* Counts the locations that have one kind of problem, and remembers the first. */
struct bad_locations {
    size_t count;
    OTF2_LocationRef first;
};

struct archive {
    struct load *load;
    char *stem; /* the anchor's path without ".otf2" */
    OTF2_Reader *reader;
    struct error library_error; /* the first error that libotf2 reported */
    struct otf2_trace trace;
    struct bad_locations without_events, without_definitions, damaged;
    size_t local_definition_files;
};

__attribute__((format(printf, 6, 0))) static OTF2_ErrorCode
on_library_error(void *state, const char *file, uint64_t line, const char *function,
                 OTF2_ErrorCode code, const char *format, va_list arguments)
{
    (void)file, (void)line, (void)function;
    char *text = vformat_text(format ? format : "no details", arguments);
    fail(state, "%s (%s)", OTF2_Error_GetDescription(code), text);
    free(text);
    return code;
}

enum file_kind { GLOBAL_DEFINITIONS, LOCAL_DEFINITIONS, EVENTS };

static struct file_end find_file_end(const struct archive *archive, enum file_kind kind,
                                     OTF2_LocationRef id)
{
    uint64_t event_chunk_size = 0;
    uint64_t definition_chunk_size = 0;
    OTF2_Reader_GetChunkSize(archive->reader, &event_chunk_size, &definition_chunk_size);
    char *path = kind == GLOBAL_DEFINITIONS ? format_text("%s.def", archive->stem)
                                            : format_text("%s/%" PRIu64 ".%s", archive->stem, id,
                                                          kind == EVENTS ? "evt" : "def");
    struct file_end end = otf2_file_end(
        path, kind == EVENTS ? event_chunk_size : definition_chunk_size, kind == EVENTS);
    free(path);
    return end;
}

/* Passes the records that are safe to read to the callbacks. `file` is libotf2's reader for this
 * kind of file. Returns whether the file is complete and was read to its end. */
static bool read_file(struct archive *archive, enum file_kind kind, OTF2_LocationRef id, void *file)
{
    struct profile *profile = archive->load->profile;
    OTF2_Reader *reader = archive->reader;
    struct file_end end = find_file_end(archive, kind, id);
    for (uint64_t left = end.max_records; left && meter_step(&profile->meter, BATCH_RECORDS);) {
        uint64_t wanted = left < BATCH_RECORDS ? left : BATCH_RECORDS;
        uint64_t count = 0;
        OTF2_ErrorCode code = kind == EVENTS
                                  ? OTF2_Reader_ReadLocalEvents(reader, file, wanted, &count)
                              : kind == LOCAL_DEFINITIONS
                                  ? OTF2_Reader_ReadLocalDefinitions(reader, file, wanted, &count)
                                  : OTF2_Reader_ReadGlobalDefinitions(reader, file, wanted, &count);
        if (code != OTF2_SUCCESS || count < wanted)
            return code == OTF2_SUCCESS && end.is_whole;
        left -= wanted;
    }
    return false;
}

static bool read_definitions(struct archive *archive)
{
    struct load *load = archive->load;
    struct otf2_trace *trace = &archive->trace;
    OTF2_GlobalDefReader *file = OTF2_Reader_GetGlobalDefReader(archive->reader);
    if (!file)
        return fail(load->error, "%s.def: the trace's definitions cannot be read: %s",
                    archive->stem, archive->library_error.text);
    OTF2_GlobalDefReaderCallbacks *callbacks = otf2_definition_callbacks();
    OTF2_Reader_RegisterGlobalDefCallbacks(archive->reader, file, callbacks, &trace->definitions);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
    bool is_whole = read_file(archive, GLOBAL_DEFINITIONS, 0, file);
    OTF2_Reader_CloseGlobalDefReader(archive->reader, file);
    if (!is_whole || !trace->definitions.ticks_per_second)
        return fail(load->error, "%s.def: the trace's definitions are truncated or damaged",
                    archive->stem);
    if (trace->definitions.counters.all.count > LIMIT_METRICS)
        return fail(load->error, "%s.def: past the limit of %d metrics", archive->stem,
                    LIMIT_METRICS);
    otf2_definitions_resolve(&trace->definitions);
    trace->nanoseconds_per_tick =
        NANOSECONDS_PER_SECOND / (double)trace->definitions.ticks_per_second;
    trace->has_metric =
        allocate(OTF2_FIRST_COUNTER + trace->definitions.counters.all.count, sizeof(bool));
    return true;
}

static void note_bad_location(struct bad_locations *bad_locations, OTF2_LocationRef location)
{
    if (!bad_locations->count++)
        bad_locations->first = location;
}

/* Local definitions hold a location's clock offsets, and map its ids to the global ones. */
static void read_local_definitions(struct archive *archive, OTF2_LocationRef id)
{
    OTF2_DefReader *file = OTF2_Reader_GetDefReader(archive->reader, id);
    if (!file || !read_file(archive, LOCAL_DEFINITIONS, id, file))
        note_bad_location(&archive->without_definitions, id);
    if (file) {
        archive->local_definition_files++;
        OTF2_Reader_CloseDefReader(archive->reader, file);
    }
}

static void read_location(struct archive *archive, const struct otf2_location *location,
                          const OTF2_EvtReaderCallbacks *callbacks)
{
    OTF2_EvtReader *file = OTF2_Reader_GetEvtReader(archive->reader, location->id);
    if (!file) {
        if (location->has_events)
            note_bad_location(&archive->without_events, location->id);
        return;
    }
    read_local_definitions(archive, location->id);
    struct otf2_track track = {&archive->trace, .location = location};
    OTF2_Reader_RegisterEvtCallbacks(archive->reader, file, callbacks, &track);
    if (!read_file(archive, EVENTS, location->id, file))
        note_bad_location(&archive->damaged, location->id);
    OTF2_Reader_CloseEvtReader(archive->reader, file);
    otf2_track_finish(&track);
}

static void read_locations(struct archive *archive)
{
    const struct otf2_definitions *definitions = &archive->trace.definitions;
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    if (!callbacks)
        out_of_memory();
    otf2_set_region_callbacks(callbacks);
    otf2_set_mpi_callbacks(callbacks);
    array_each (location, &definitions->locations.all)
        OTF2_Reader_SelectLocation(archive->reader, location->id);
    OTF2_Reader_OpenDefFiles(archive->reader);
    OTF2_Reader_OpenEvtFiles(archive->reader);
    size_t count = definitions->locations.all.count;
    for (size_t at = 0; at < count && !archive->trace.has_calling_contexts &&
                        progress_report(archive->load->options->progress, "reading",
                                        (double)at / (double)count, archive->load->error);
         at++)
        if (!definitions->locations.all.items[at].is_metric)
            read_location(archive, &definitions->locations.all.items[at], callbacks);
    OTF2_EvtReaderCallbacks_Delete(callbacks);
}

static void warn_of_bad_locations(const struct archive *archive, struct bad_locations bad_locations,
                                  const char *extension, const char *problem)
{
    struct profile *profile = archive->load->profile;
    if (bad_locations.count)
        profile_warn_incomplete(profile, "%s/%" PRIu64 "%s%s: %s", archive->stem,
                                bad_locations.first, extension,
                                bad_locations.count > 1 ? profile_sprintf(profile, " and %zu more",
                                                                          bad_locations.count - 1)
                                                        : "",
                                problem);
}

static bool commit(struct archive *archive)
{
    struct load *load = archive->load;
    struct otf2_trace *trace = &archive->trace;
    if (trace->has_calling_contexts)
        return fail(
            load->error,
            "%s: a trace of sampled or unwound stacks (calling contexts), which is not read; "
            "record with SCOREP_ENABLE_UNWINDING=false",
            load->inputs->name);
    if (!load->profile->threads.count)
        return archive->without_events.count || archive->damaged.count
                   ? fail(load->error, "%s: the trace's events in %s/ are missing or damaged",
                          load->inputs->name, archive->stem)
                   : fail(load->error, "%s: no location of this trace enters a region",
                          load->inputs->name);
    warn_of_bad_locations(archive, archive->without_events, ".evt",
                          "missing or unreadable, and left out");
    warn_of_bad_locations(archive, archive->damaged, ".evt",
                          "truncated or damaged; the events before that are shown");
    /* Not every tool writes local definitions. */
    if (archive->local_definition_files)
        warn_of_bad_locations(archive, archive->without_definitions, ".def",
                              "missing or damaged, so names, partners and times may be wrong");
    if (trace->flush_count)
        profile_warn(load->profile,
                     "%s: the tracer wrote out its buffers %" PRIu64
                     " time%s during the run, which distorts "
                     "the times; raise SCOREP_TOTAL_MEMORY, or filter",
                     load->inputs->name, trace->flush_count, trace->flush_count == 1 ? "" : "s");
    if (trace->has_unknown_partners)
        profile_warn(load->profile,
                     "%s: waits on inter-communicators, and on communicators that the trace does "
                     "not define, are not counted",
                     load->inputs->name);
    otf2_add_metrics(trace, load->inputs->name);
    return slice_tree_commit(&trace->tree, NULL, load->error);
}

static bool read_archive(struct archive *archive)
{
    struct load *load = archive->load;
    archive->reader = OTF2_Reader_Open(load->inputs->path);
    if (!archive->reader)
        return fail(load->error, "%s: libotf2 cannot open it: %s", load->inputs->name,
                    archive->library_error.text);
    OTF2_Reader_SetSerialCollectiveCallbacks(archive->reader);
    if (read_definitions(archive))
        read_locations(archive);
    OTF2_Reader_Close(archive->reader);
    return !failed(load->error);
}

/* An anchor file starts with the byte 3, which a compressed file does not. */
static bool is_uncompressed(struct bytes head)
{
    return bytes_start_with(head, "\3");
}

bool otf2_load_archive(struct load *load)
{
    const char *path = load->inputs->path;
    if (load->input_count > 1)
        return fail(load->error, "%s: a second trace; " COMPARE_RUNS, load->inputs[1].name);
    if (!ends_with(path, ".otf2") || !file_starts_as(path, is_uncompressed))
        return fail(load->error,
                    "%s: an OTF2 anchor is read only as NAME.otf2, not gzipped, and with NAME.def "
                    "and the folder NAME beside it",
                    load->inputs->name);
    if (!otf2_anchor_is_whole(input_peek(load->inputs)))
        return fail(load->error, "%s: the anchor file is truncated or damaged", load->inputs->name);
    struct archive archive = {
        load, format_text("%.*s", (int)(strlen(path) - strlen(".otf2")), path),
        .trace = {.definitions.profile = load->profile, .tree.merger.profile = load->profile}};
    struct otf2_trace *trace = &archive.trace;
    OTF2_Error_RegisterCallback(on_library_error, &archive.library_error);
    bool loaded = read_archive(&archive) && commit(&archive);
    OTF2_Error_RegisterCallback(NULL, NULL);
    otf2_definitions_free(&trace->definitions);
    slice_tree_free(&trace->tree);
    mpi_waits_free(&trace->waits);
    free(trace->has_metric);
    array_free(&trace->call_sites);
    index_free(&trace->call_site_index);
    array_free(&trace->open_counts);
    free(archive.stem);
    return loaded;
}
