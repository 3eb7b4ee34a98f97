/* Uses the timelines to charge a team's waiting to what its other members are doing meanwhile. */
#pragma once

#include "analysis/account.h"

/* Returns whether any waiting was charged. `by_totals` is the waiting that the workers' totals
 * explain. Without paired messages, nothing is charged unless timelines explain clearly more. */
bool blame_in_time(struct account *account, const struct team *team, double by_totals);
