/* Reads HPCToolkit's traces from disk on demand, whichever kind of file holds them. A thread's
 * trace is a list of records, each a time and a scope's id. A record lasts until the next one. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"
#include "base/watch.h"
#include "load/id_table.h"
#include "model/profile.h"

/* A record with HPC_IDLE_ID means that the thread is in no scope. */
enum { HPC_RECORD_BYTES = 12, HPC_IDLE_ID = 0 };

/* The location of one thread's records. */
struct hpc_track {
    char *path; /* the track's own file, or NULL if it is in the trace's shared file */
    uint64_t offset, count, stride; /* `count` records; the other two are in bytes */

    /* Only hpc_trace.c sets the fields below. */
    struct bytes mapping; /* of `path`; empty while that file is not mapped */
    /* A sorted copy without records of unknown scopes, or NULL if none was needed. */
    unsigned char *repaired;
    size_t watch_index;             /* the index of `path` in the trace's `watch` */
    bool is_gpu_stream, is_checked; /* checked: the records were found valid, or repaired */
};

/* Start with a zeroed struct. */
struct hpc_trace {
    struct bytes file; /* the mapped file that all tracks share, if there is one */
    struct watch watch;
    enum byte_order order;
    /* If this is 0, a tick is a microsecond or a nanosecond, as the timestamps' size suggests. */
    uint64_t ticks_per_second;
    ARRAY(struct hpc_track) tracks; /* by thread */
    /* The slot of the source line that a record's id stands for, or TOTAL_SLOT for HPC_IDLE_ID. */
    struct id_table slot_by_id;
};

/* Maps the file that holds all tracks. */
bool hpc_trace_map(struct hpc_trace *trace, const char *path, struct error *error);

/* Fills in the track between two offsets of the shared file. `entry_offset` is where the
 * file stores these offsets, for the error message. */
bool hpc_trace_make_track(const struct hpc_trace *trace, const char *path, uint64_t entry_offset,
                          const uint64_t offsets[2], struct hpc_track *track, struct error *error);

uint64_t hpc_trace_record_count(const struct hpc_trace *trace);

/* Moves the trace into the profile, which must already have its threads. If the tracks claim more
 * records than fit in their shared file, it leaves the trace out with a warning. Call
 * hpc_trace_free in either case. */
void hpc_trace_attach(struct hpc_trace *trace, struct profile *profile);
void hpc_trace_free(struct hpc_trace *trace);
