/* Charges a team's waiting to what the workers that it waits for are doing. */
#pragma once

#include "analysis/account.h"

/* Explains waiting by other workers' work. A trace's paired messages are used if there are any.
 * Otherwise the workers' totals and timelines each give a lower bound, and the larger is used. */
void blame_work(struct account *account, const struct team *team);

/* Explains waiting by a worker that sleeps, or that has no core. */
void blame_pauses(struct account *account, const struct team *team);
