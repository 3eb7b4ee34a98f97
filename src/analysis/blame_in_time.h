/* Uses the timelines to charge a team's waiting to what its other members are doing meanwhile. */
#pragma once

#include "analysis/account.h"

/* Returns whether it explained any waiting. Unless the trace pairs sends with receives, it does so
 * only if it explains clearly more than `by_totals`, which the workers' totals explain. */
bool blame_in_time(struct account *account, const struct team *team, double by_totals);
