/* Whether a job that had not ended when its recording did stands still, and where. */
#pragma once

#include "analysis/attribution.h"
#include "base/array.h"

/* Threads that stand in the same place. The fields before `threads` are its identity. */
struct standstill {
    uint32_t procedure, routine; /* as in struct owner */
    struct place site;
    id_list threads;
};

struct hang {
    double seconds;                  /* for which no thread has moved; 0 if there is no hang */
    ARRAY(struct standstill) groups; /* the smallest first */
};

struct hang hang_find(const struct attribution *table);
void hang_free(struct hang *hang);
