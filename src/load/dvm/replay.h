/* Follows one processor's records, and builds its tree of intervals and routines. */
#pragma once

#include "base/array.h"
#include "load/dvm/record.h"
#include "load/dvm/routines.h"
#include "model/merger.h"

enum { DVM_TIME, DVM_USER_TIME, DVM_LIBRARY_TIME }; /* the metrics */

struct dvm_call {
    uint32_t node;
    uint32_t routine;
    struct place place;
};

/* Set the merger's `profile` and `skips_times`, and leave the rest zero. */
struct dvm_replay {
    struct merger merger;
    bool skips_times;
    int64_t clock;     /* the sum of the records' times so far */
    id_list intervals; /* the open intervals, starting with the whole program */
    ARRAY(struct dvm_call) calls;

    struct map routine_ids; /* by name, truncated as in a call_ record */
    ARRAY(struct dvm_routine {
        uint32_t procedure;
        enum dvm_effect effect;
        uint32_t open_calls;
    })
    routines;

    bool awaits_index, has_index; /* of the user interval that is being opened */
    int64_t index;
};

void dvm_replay_record(struct dvm_replay *replay, const struct dvm_record *record);
void dvm_replay_parameters(struct dvm_replay *replay, const char *line);

/* Forgets all records. The replay can be used again. */
void dvm_replay_free(struct dvm_replay *replay);
