/* Charges a team's waiting to what the workers that it waits for are doing. */
#pragma once

#include "analysis/account.h"

/* Waiting for other workers' work. Their totals give a lower bound, and so do times that are finer
 * than the waits; the larger one is taken. */
void blame_work(struct account *account, uint32_t team);

/* Waiting for a worker that sleeps, or that has no core. */
void blame_pauses(struct account *account, uint32_t team);
