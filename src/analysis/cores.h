/* Finds the unrecorded time in which a worker was ready to run, but had no core. */
#pragma once

#include "analysis/account.h"

/* Moves that time to ITEM_NO_CORE, going by the context switches. Also sets `sleep_time`. */
void cores_from_switches(struct account *account);

/* Sets `shared_cpus` from the samples' CPU numbers. If the metric is CPU time and no switches
 * were recorded, this also estimates the time without a core. */
void cores_from_sharing(struct account *account);
