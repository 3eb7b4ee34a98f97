/* While some of a team wait and others work, the waiting is charged to what those others do. */
#pragma once

#include "analysis/account.h"

/* Does that only if the times explain clearly more waiting than `by_totals`, and says whether it
 * did. */
bool blame_in_time(struct account *account, uint32_t team, double by_totals);
