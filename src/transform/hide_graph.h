/* A call graph without some of its frames: their own cost and their callees go to their
 * callers. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"

/* `hidden` is indexed by procedure. The result points into `origin`, which must outlive it. NULL
 * on failure. */
struct profile *hide_in_graph(const struct profile *origin, const bool *hidden,
                              const struct progress *progress, struct error *error);
