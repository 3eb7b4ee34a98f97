/* Finds the loops that wait by calling sched_yield, as MPI libraries do when cores are scarce.
 *
 * Such a loop spends most of its time in the kernel, where an ordinary user gets no stacks, so the
 * waiting would count as work. System time that neither I/O nor page faults explain is therefore
 * charged to the loop, if the thread's last samples were in one. */
#pragma once

#include "base/index.h"
#include "model/tree.h"

/* The call paths of such loops. A zeroed struct is empty. */
struct spins {
    struct map loops; /* from a path to whether the loop was seen to yield or only to poll */
};

/* Call it for each new path. If `name`, the path's innermost frame, is sched_yield or Open MPI's
 * polling procedure, this remembers the polling procedure's caller as a loop. */
void spins_note_path(struct spins *spins, const scope_list *paths, uint32_t path, const char *name);

/* The loop that a thread's recent samples were in. A zeroed struct has seen no loop. */
struct recent_spin {
    uint32_t loop;          /* its path, or 0 */
    uint32_t samples_since; /* how many samples since then were outside any loop */
};

/* Updates `recent` with a thread's latest samples, which were taken in `path`. A polling loop that
 * was never seen to yield counts only with `switches_often`, which says that some thread in
 * the log made many context switches. */
void spins_note_sample(const struct spins *spins, const scope_list *paths, uint32_t path,
                       uint64_t samples, bool switches_often, struct recent_spin *recent);
