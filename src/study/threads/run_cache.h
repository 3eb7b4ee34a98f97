/* A run's ledger, workers and lanes. Each is worked out when it is first asked for, and is void if
 * that sets the run's trouble. */
#pragma once

#include "study/threads/lanes.h"

/* By thread. They are those of the whole profile, whatever is hidden or selected. */
const struct worker_role *run_roles(struct run *run);
const struct ledger *run_ledger(struct run *run);

/* Of the selection. One that is a single lane is shown beside all the others. */
const struct lanes *run_lanes(struct run *run);

/* How many workers the values are the sum of, even where the profile has only statistics of them.
 */
uint32_t run_count_workers(struct run *run);

/* Takes over what an earlier run of the same profile has found. */
void run_cache_inherit(struct run *run, const struct run *earlier);
/* After trouble, or before the run is closed. */
void run_cache_clear(struct run *run);
