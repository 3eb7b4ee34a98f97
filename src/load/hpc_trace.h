/* HPCToolkit's traces, in any of their containers: for each thread, records of a time and the id of
 * a scope, each of which holds until the next. They stay on disk. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"
#include "base/watch.h"
#include "load/id_table.h"
#include "model/profile.h"

enum { HPC_RECORD_BYTES = 12, HPC_IDLE_ID = 0 };

/* Where one thread's records lie. */
struct hpc_track {
    char *path; /* of a file of its own; NULL in the trace's one file */
    uint64_t offset, count, stride;

    /* Only the reader sets these. */
    struct bytes mapping;
    unsigned char *mended; /* a copy in order and without strange ids, if that was needed */
    size_t watched;
    bool is_gpu_stream, is_checked;
};

/* Start from a zeroed one. */
struct hpc_trace {
    struct bytes file;
    struct watch watch;
    enum byte_order order;
    uint64_t ticks_per_second;      /* 0 to tell microseconds from nanoseconds by the date */
    ARRAY(struct hpc_track) tracks; /* by thread */
    struct id_table slot_by_id;     /* always a line; TOTAL_SLOT for an idle record */
};

/* Maps the file that holds all tracks. */
bool hpc_trace_map(struct hpc_trace *trace, const char *path, struct error *error);

/* The track between two offsets of that file, which a table gives at `entry`. */
bool hpc_trace_track_between(const struct hpc_trace *trace, const char *path, uint64_t entry,
                             const uint64_t offsets[2], struct hpc_track *track,
                             struct error *error);

uint64_t hpc_trace_count(const struct hpc_trace *trace);

/* Gives the profile, which has its threads, these times, and leaves the trace empty. */
void hpc_trace_attach(struct hpc_trace *trace, struct profile *profile);
void hpc_trace_free(struct hpc_trace *trace);
