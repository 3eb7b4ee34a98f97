/* While some of a team wait and others work, the waiting is charged to what those others do. */
#pragma once

#include "analysis/account.h"

/* Returns false, and changes nothing, unless that explains clearly more than `by_totals`. */
bool blame_in_time(struct account *account, const struct team *team, double by_totals);
