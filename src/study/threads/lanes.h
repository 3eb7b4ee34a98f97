/* What a spread counts: each worker, rank, node or thread of the selection. */
#pragma once

#include "study/threads/workers.h"

extern const char *const per_names[PERS];

struct lanes {
    enum per per;
    uint32_t *of_thread;   /* NO_ID for one that is left out */
    id_list first_threads; /* by lane */
    uint32_t helpers;      /* that are left out */
};

/* Of the threads in `selected`, or of all if that is empty. `roles` may be NULL for PER_THREAD. */
struct lanes lanes_make(const struct profile *profile, const struct worker_role *roles,
                        const id_list *selected, enum per per);
void lanes_free(struct lanes *lanes);

/* Whether each is a worker, and the only one of its rank. The run's roles must be known. */
bool lanes_are_ranks(const struct lanes *lanes, const struct run *run);

/* Adds a list by thread to a list by lane. */
void lanes_fold(const struct lanes *lanes, const double *by_thread, size_t threads,
                double *by_lane);

/* It lasts as long as the profile. */
const char *lanes_label(const struct lanes *lanes, const struct profile *profile, uint32_t lane);
/* A new list. */
id_list lanes_threads(const struct lanes *lanes, const struct profile *profile, uint32_t lane);
