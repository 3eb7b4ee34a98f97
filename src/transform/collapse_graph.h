/* A call graph in which some procedures have taken the cost of all that they call. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"

struct collapse {
    const bool *procedures;
    const bool *lines; /* those whose cost is to stand without a line */
};

/* The result leans on the origin, which must outlive it. NULL on failure. */
struct profile *collapse_in_graph(const struct profile *origin, struct collapse collapse,
                                  const struct progress *progress, struct error *error);
