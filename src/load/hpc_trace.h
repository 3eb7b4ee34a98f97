/* Reads HPCToolkit's traces from disk on demand, whichever kind of file holds them. A thread's
 * trace is a list of records, each a time and a scope's id. A record lasts until the next one. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"
#include "base/watch.h"
#include "load/id_table.h"
#include "model/profile.h"

enum { HPC_RECORD_BYTES = 12, HPC_IDLE_ID = 0 };

/* The location of one thread's records. */
struct hpc_track {
    char *path; /* the track's own file, or NULL if it is in the trace's shared file */
    uint64_t offset, count, stride;

    /* Only the reader sets these. */
    struct bytes mapping;
    /* A sorted copy without records of unknown scopes, or NULL if none was needed. */
    unsigned char *repaired;
    size_t watched;
    bool is_gpu_stream, is_checked;
};

/* Start with a zeroed struct. */
struct hpc_trace {
    struct bytes file;
    struct watch watch;
    enum byte_order order;
    /* If this is 0, the timestamps' magnitude decides between microseconds and nanoseconds. */
    uint64_t ticks_per_second;
    ARRAY(struct hpc_track) tracks; /* by thread */
    struct id_table slot_by_id;     /* a line's slot, or TOTAL_SLOT for the idle record */
};

/* Maps the file that holds all tracks. */
bool hpc_trace_map(struct hpc_trace *trace, const char *path, struct error *error);

/* Fills in the track between two offsets of the shared file. `entry` is the position at which the
 * file states the offsets, for the error message. */
bool hpc_trace_track_between(const struct hpc_trace *trace, const char *path, uint64_t entry,
                             const uint64_t offsets[2], struct hpc_track *track,
                             struct error *error);

uint64_t hpc_trace_count(const struct hpc_trace *trace);

/* Moves the trace into the profile, which must already have its threads. */
void hpc_trace_attach(struct hpc_trace *trace, struct profile *profile);
void hpc_trace_free(struct hpc_trace *trace);
