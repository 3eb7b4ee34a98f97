/* --collapse for a call graph: some procedures take the cost of all that they call as their own. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"

struct collapse {
    const bool *procedures; /* by procedure: whether to collapse it */
    const bool *lines;      /* by line: whether to move its cost to line 0 */
};

/* The result points into `origin`, which must outlive it. NULL on failure. */
struct profile *collapse_in_graph(const struct profile *origin, struct collapse collapse,
                                  const struct progress *progress, struct error *error);
