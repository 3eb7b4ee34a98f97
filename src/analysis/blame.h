/* Charges a team's waiting to what the workers that it waits for are doing. */
#pragma once

#include "analysis/account.h"

/* Explains waiting by other workers' work. The workers' totals give one lower bound, and their
 * timelines give another if they are finer than the waits. The larger bound is used. */
void blame_work(struct account *account, const struct team *team);

/* Explains waiting by a worker that sleeps, or that has no core. */
void blame_pauses(struct account *account, const struct team *team);
