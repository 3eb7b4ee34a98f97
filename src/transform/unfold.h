/* Converts a call graph to a tree of estimated stacks, for output formats that can hold only
 * stacks. */
#pragma once

#include "base/array.h"
#include "base/progress.h"
#include "model/profile.h"

/* Returns a new profile with the tree, or NULL on failure. Every exclusive cost and call count
 * keeps its procedure, line and thread. Only the listed threads are read, or all if the list is
 * empty. The result points into `origin`, which must outlive it. */
struct profile *unfold_graph(const struct profile *origin, const id_list *threads,
                             const struct progress *progress, struct error *error);
