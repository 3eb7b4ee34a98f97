/* Follows one processor's records, and builds its tree of intervals and library routines. An
 * interval is DVM's term for a timed part of the program: a loop, or code that the user marked. */
#pragma once

#include "base/array.h"
#include "load/dvm/record.h"
#include "load/dvm/routines.h"
#include "model/merger.h"

enum { DVM_TIME, DVM_USER_TIME, DVM_LIBRARY_TIME }; /* the metrics */

struct dvm_call {
    uint32_t node;    /* in the merger */
    uint32_t routine; /* an index in dvm_replay.routines */
    struct place place;
};

/* Set `merger.profile` and `skips_times`, and leave the rest zero. */
struct dvm_replay {
    struct merger merger;
    bool skips_times;
    int64_t clock_ns;             /* the sum of the records' times so far, in nanoseconds */
    id_list intervals;            /* the open intervals' merger nodes, outermost first */
    ARRAY(struct dvm_call) calls; /* the open calls, outermost first */

    struct map routine_ids; /* from a routine's name to its index in `routines` */
    ARRAY(struct dvm_routine {
        uint32_t procedure;
        enum dvm_effect effect;
        uint32_t open_calls; /* how many entries of `calls` are of this routine */
    })
    routines;

    /* The user's number for the interval that is being opened. It comes on the parameter line after
     * the opening call. */
    bool awaits_index, has_index;
    int64_t index;
};

void dvm_replay_record(struct dvm_replay *replay, const struct dvm_record *record);
/* Reads a line that is not a record, and so may list the last call's parameters. */
void dvm_replay_parameters(struct dvm_replay *replay, const char *line);

/* Forgets all records. The replay can be used again. */
void dvm_replay_free(struct dvm_replay *replay);
