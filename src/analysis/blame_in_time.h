/* Uses the timelines to charge a team's waiting to what its other members are doing meanwhile. */
#pragma once

#include "analysis/account.h"

/* Returns whether it explained any waiting. Without paired messages, it must beat `by_totals`. */
bool blame_in_time(struct account *account, const struct team *team, double by_totals);
