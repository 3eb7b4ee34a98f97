/* The arithmetic of graph_solve, for one table of values. */
#pragma once

#include "model/graph/solve.h"
#include "model/profile.h"

/* The graph is linked, and is the profile's or a part of it. Its components come callees first. */
void solve_values(const struct profile *profile, const struct graph *graph,
                  const id_list *components, enum arc_costs costs, struct values *values,
                  struct progress_meter *meter);
