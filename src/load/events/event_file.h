/* What is kept of one file of trace events. Its texts are in a table of its own. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "base/names.h"
#include "load/loader.h"
#include "load/slices/slice_tree.h"

/* What a producer says of all slices of a track. */
enum track_type {
    TRACK_PLAIN,
    TRACK_GPU_CALLS, /* calls into a GPU's runtime */
    TRACK_STREAM,    /* a GPU's operations */
    TRACK_COPIES,    /* a GPU's copies */
    TRACK_DERIVED,   /* the streams' work again, under other names */
};

/* What slices have in common. Only the end of the file tells what it means. */
struct slice_kind {
    name_id name, category, detail;
    enum track_type track_type;

    uint32_t procedure; /* NO_PROCEDURE for one that is dropped */
    bool is_resolved;
};

struct event_track {
    name_id process, thread;

    name_id thread_name;
    slice_list slices;
    slice_list halves;  /* the B and E events, until they are paired */
    slice_list headers; /* clang's b events, until their e comes */
};

enum producer { PRODUCER_OTHER, PRODUCER_PYTORCH, PRODUCER_CLANG, PRODUCER_VIZTRACER };

struct event_file {
    struct names texts; /* as they are written, with their escapes */
    id_list meanings;   /* by text: the one without escapes; empty if that is the text itself */
    ARRAY(struct slice_kind) kinds;
    ARRAY(struct event_track) tracks;
    struct index kind_index, track_index;
    struct map process_names; /* by the text of the id */
    struct map links;         /* by correlation */

    name_id hip_process; /* the id of rocprof's process for HIP calls */
    name_id host;
    int64_t base;       /* to be added to every time */
    int64_t rank;       /* or UNNUMBERED */
    int64_t world_size; /* known if it is positive */
    enum producer producer;
    bool is_distributed;                    /* one of the ranks of torch.distributed */
    uint64_t without_start, without_length; /* slices that are left out for it */
};

/* Free the file even after a failure. */
bool event_file_read(struct event_file *file, struct load *load, struct input *input);
void event_file_free(struct event_file *file);

static inline const char *event_file_text(const struct event_file *file, name_id text)
{
    return names_text(&file->texts,
                      text < file->meanings.count ? file->meanings.items[text] : text);
}

/* "" if it has none. */
const char *event_file_process_name(const struct event_file *file, const struct event_track *track);
