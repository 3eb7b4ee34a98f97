/* The state that the callbacks for an OTF2 trace's events share. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/otf2/definitions.h"
#include "load/otf2/mpi_waits.h"
#include "load/slices/slice_tree.h"

/* The provisional numbers of the metrics, which are used until it is known which of them the trace
 * has. The counters follow in the order of their definitions. */
enum {
    OTF2_FIRST_WAIT = SLICE_GPU_TIME + 1,
    OTF2_BYTES_SENT = OTF2_FIRST_WAIT + WAIT_KIND_COUNT,
    OTF2_BYTES_RECEIVED,
    OTF2_FIRST_COUNTER,
};

/* A place in a process that launches GPU kernels. Score-P gives each an id. */
struct otf2_call_site {
    uint64_t process, id;
    uint32_t node; /* the merger's node for its first launch, or 0 */
};

struct otf2_trace {
    struct otf2_definitions definitions;
    struct slice_tree tree;
    struct mpi_waits waits;
    bool *has_metric; /* by provisional metric number */

    bool has_origin;
    OTF2_TimeStamp origin; /* of the first event that was read; times count from it */
    double nanoseconds_per_tick;

    ARRAY(struct otf2_call_site) call_sites; /* a slice's `link` is an index here plus 1 */
    struct index call_site_index;
    id_list open_counts; /* by procedure: its open frames on the current location */

    uint64_t flush_count;      /* how often the tracer wrote out its buffers during the run */
    bool has_calling_contexts; /* it has sampled or unwound stacks, which are not read */
    bool has_unknown_partners; /* some event uses a communicator without a known group */
};

/* A region that has been entered and not yet left. */
struct otf2_frame {
    int64_t start;
    uint32_t procedure;
    uint32_t node;                           /* on a CPU: the merger's node */
    uint32_t link;                           /* an index in `call_sites` plus 1, or 0 */
    uint32_t waiting_calls[WAIT_KIND_COUNT]; /* by kind: an index in waits.calls, or NO_ID */
    bool is_program; /* the root frame, which the ProgramBegin event opens */
};

/* A counter's latest value. */
struct otf2_reading {
    uint64_t value;
    bool is_known;
};

/* How much a counter rose while a node of the merger was innermost. */
struct otf2_counter_sum {
    uint32_t node, counter;
    uint64_t amount;
};

/* The state of reading the events of one location (a thread or GPU stream). Set `trace` and
 * `location`, and leave the rest zero. */
struct otf2_track {
    struct otf2_trace *trace;
    const struct otf2_location *location;
    struct slice_stack stack; /* its tree and thread are set when the first frame opens */
    ARRAY(struct otf2_frame) frames;
    slice_list operations; /* on a GPU stream: its finished kernels and copies */

    OTF2_TimeStamp ticks; /* of the last event */
    int64_t now;          /* the same time, in nanoseconds since `origin` */

    struct map requests;                 /* from a request id to an index in waits.receives */
    struct map collective_requests;      /* from a request id to an index in waits.posted */
    ARRAY(struct otf2_reading) readings; /* by counter */
    ARRAY(struct otf2_counter_sum) counts;
    struct index count_index;
};

/* A location becomes one of the profile's threads when it opens its first frame. */
static inline bool otf2_track_has_thread(const struct otf2_track *track)
{
    return track->stack.tree != NULL;
}

/* Advances the track's clock to an event's time. Returns false if the time runs backwards or is out
 * of range, which means that the file is damaged. */
static inline bool otf2_advance_clock(struct otf2_track *track, OTF2_TimeStamp ticks)
{
    const double max_time = 1e18; /* 31 years, so that differences of times cannot overflow */
    struct otf2_trace *trace = track->trace;
    if (!trace->has_origin)
        trace->origin = ticks;
    trace->has_origin = true;
    double time = (double)(int64_t)(ticks - trace->origin) * trace->nanoseconds_per_tick;
    int64_t now =
        time > max_time || time < -max_time ? NO_TIME : (int64_t)(time + (time < 0 ? -0.5 : 0.5));
    if (now == NO_TIME || ticks < track->ticks || (track->ticks && now < track->now))
        return false;
    track->ticks = ticks;
    track->now = now;
    return true;
}

/* Every callback for an event starts with these parameters. */
#define OTF2_EVENT                                                                                 \
    __attribute__((unused)) OTF2_LocationRef location, OTF2_TimeStamp ticks,                       \
        __attribute__((unused)) uint64_t position, void *state,                                    \
        __attribute__((unused)) OTF2_AttributeList *attributes
