/* A run's ledger, thread roles and lanes. Each is computed on first use and then cached. If that
 * sets the study's error, the result is incomplete until run_cache_clear is called. */
#pragma once

#include "study/threads/lanes.h"

/* Returns each thread's role. Roles come from the whole profile, whatever is hidden or selected. */
const struct worker_role *run_roles(struct run *run);
const struct ledger *run_ledger(struct run *run);

/* The lanes of the selected threads. If the selection is a single lane, all lanes are returned, so
 * that it can be compared with the others. */
const struct lanes *run_lanes(struct run *run);

/* How many workers the values are the sum of, even where the profile has only statistics of them.
 */
uint32_t run_count_workers(struct run *run);

/* A new list of the selected threads that are no helpers; empty if that is all of the profile's. A
 * GPU stream stays, since it does work that the workers gave it. */
id_list run_without_helpers(struct run *run);

/* Copies the thread roles from an earlier run of the same profile. */
void run_cache_inherit(struct run *run, const struct run *earlier);
/* Call this after an error, and before the run is closed. */
void run_cache_clear(struct run *run);
