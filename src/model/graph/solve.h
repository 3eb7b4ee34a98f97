/* Completes a call graph: cycles, inclusive costs, call counts, roots and the total. */
#pragma once

#include "base/progress.h"

struct profile;

enum arc_costs {
    ARCS_ARE_MEASURED,   /* the arcs' slots hold their inclusive costs */
    ARCS_SHARE_BY_CALLS, /* a callee's cost is divided among its callers by call counts */
};

/* The nodes' exclusive costs and the arcs' cells must be in the profile's values. This solves the
 * sum of all threads; a single thread is solved with the same cycles when it is read. If the user
 * cancels, the profile's error is set. */
void graph_solve(struct profile *profile, enum arc_costs costs);
