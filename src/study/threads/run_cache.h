/* A run's ledger, thread roles and lanes. Each is computed on first use and then cached. If that
 * sets the study's error, the result is incomplete until run_cache_clear is called. */
#pragma once

#include "study/threads/lanes.h"

/* Returns each thread's role. Roles come from the whole profile, whatever is hidden or selected. */
const struct worker_role *run_roles(struct run *run);
const struct ledger *run_ledger(struct run *run);

/* The lanes of the selected threads. If the selection has fewer than two lanes, all lanes are
 * returned, so that there is something to compare. */
const struct lanes *run_lanes(struct run *run);

/* The number of workers whose costs the values add up. It is also found for a profile that stores
 * only statistics over its workers, such as a sum and a mean. If only helpers are selected, they
 * are counted instead. */
uint32_t run_count_workers(struct run *run);

/* Returns a new list of the selected threads without the helpers. Only CPU threads are left out: a
 * GPU stream, for example, does work that the workers gave it. The list is empty if it would hold
 * all of the profile's threads, if only helpers are selected, or if the profile has no values by
 * thread. */
id_list run_without_helpers(struct run *run);

/* Copies the thread roles from an earlier run of the same profile, unless they are incomplete or
 * may depend on a range of time that has changed. */
void run_cache_inherit(struct run *run, const struct run *earlier);
/* Frees what is cached. Call this after an error, and before the run is closed. */
void run_cache_clear(struct run *run);
