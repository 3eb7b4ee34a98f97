/* Reads one file of trace events into memory. Its strings are interned in the file's own table. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "base/names.h"
#include "load/loader.h"
#include "load/slices/slice_tree.h"

/* A track holds the events of one pid and tid. Some producers (the tools that write traces) use
 * whole tracks for special purposes. */
enum track_type {
    TRACK_PLAIN,
    TRACK_GPU_CALLS, /* calls into a GPU's runtime */
    TRACK_STREAM,    /* a GPU's operations */
    TRACK_COPIES,    /* a GPU's memory copies */
    TRACK_DERIVED,   /* repeats the streams' work under other names */
};

/* The name and category that many slices (timed calls) share. Their meaning depends on the
 * producer, which may be known only at the end of the file. */
struct slice_kind {
    name_id name, category, detail; /* `detail` is clang's args.detail, such as a template */
    enum track_type track_type;

    uint32_t procedure; /* NO_PROCEDURE if slices of this kind are dropped */
    bool is_resolved;   /* `procedure` has been set */
};

struct event_track {
    name_id process, thread; /* the pid and tid, as text */

    name_id thread_name; /* from a metadata event; the fields before this are the track's key */
    slice_list slices;
    slice_list unpaired;      /* the B (begin) and E (end) events, until they are paired */
    slice_list open_includes; /* clang's #includes that have begun but not ended */
};

enum producer { PRODUCER_OTHER, PRODUCER_PYTORCH, PRODUCER_CLANG, PRODUCER_VIZTRACER };

struct event_file {
    struct names texts; /* as written, with their escapes */
    id_list unescaped;  /* by id in `texts`: the decoded text's id; may be empty */
    ARRAY(struct slice_kind) kinds;
    ARRAY(struct event_track) tracks;
    struct index kind_index, track_index;
    struct map process_names; /* from a pid to its name, both as ids in `texts` */
    struct map links;         /* from a GPU launch's correlation id to a slice's `link` */

    name_id hip_process; /* the pid under which rocprof lists HIP calls */
    name_id host;
    int64_t time_offset; /* nanoseconds to be added to every time */
    int64_t rank;        /* the rank that the file states, or UNKNOWN_NUMBER */
    int64_t world_size;  /* the number of ranks; unknown unless positive */
    enum producer producer;
    bool is_distributed; /* the file is from a rank of torch.distributed */
    /* How many slices were dropped for lack of a valid "ts", and of a valid "dur". */
    uint64_t missing_start_count, missing_length_count;
};

/* Reads the whole input into `file`. Call event_file_free even after a failure. */
bool event_file_read(struct event_file *file, struct load *load, struct input *input);
void event_file_free(struct event_file *file);

/* Returns the string with that id, with its escapes decoded unless `unescaped` is empty. */
static inline const char *event_file_text(const struct event_file *file, name_id text)
{
    return names_text(&file->texts,
                      text < file->unescaped.count ? file->unescaped.items[text] : text);
}

/* Returns "" if the process has no name. */
const char *event_file_process_name(const struct event_file *file, const struct event_track *track);
