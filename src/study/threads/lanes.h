/* A *lane* is the unit of --per: one worker, rank, node or thread. It is one bar of a plot, or one
 * line of a timeline. */
#pragma once

#include "study/threads/workers.h"

extern const char *const per_names[PER_COUNT];

struct lanes {
    enum per per;
    uint32_t *of_thread;   /* each thread's lane; NO_ID if it is left out */
    id_list first_threads; /* by lane: a worker's lead thread, or else the lane's first thread */
    uint32_t helper_count; /* selected threads that have no lane, since they are not workers */
};

/* Makes the lanes of the threads in `selected`, or of all if that is empty. `roles` may be NULL for
 * PER_THREAD. */
struct lanes lanes_make(const struct profile *profile, const struct worker_role *roles,
                        const id_list *selected, enum per per);
void lanes_free(struct lanes *lanes);

/* Whether the lanes are by worker, and each is the only one of its rank. run_roles must have been
 * called. */
bool lanes_are_ranks(const struct lanes *lanes, const struct run *run);

/* Adds each thread's value to the value of its lane. */
void lanes_sum_threads(const struct lanes *lanes, const double *by_thread, size_t thread_count,
                       double *by_lane);

/* Returns the lane's name, such as "rank 3". The text lasts as long as the profile. */
const char *lanes_label(const struct lanes *lanes, const struct profile *profile, uint32_t lane);
/* Returns a new list of the lane's threads. */
id_list lanes_threads(const struct lanes *lanes, const struct profile *profile, uint32_t lane);
