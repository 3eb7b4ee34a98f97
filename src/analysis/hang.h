/* Detects whether a job that was still running at the end of its recording hangs, and where. */
#pragma once

#include "analysis/attribution.h"
#include "base/array.h"

/* Threads that are stuck in the same place. The fields before `threads` are its hash key. */
struct stuck_group {
    uint32_t procedure, routine; /* as in struct owner, in study/ledger.h */
    struct place site;           /* the line of the user's call, if it is known */
    id_list threads;
};

struct hang {
    double seconds;                   /* how long no thread has moved; 0 if there is no hang */
    ARRAY(struct stuck_group) groups; /* the one with the fewest threads first */
};

struct hang hang_find(const struct attribution *table);
void hang_free(struct hang *hang);
