/* The arithmetic of graph_solve, for one table of values. */
#pragma once

#include "model/graph/solve.h"
#include "model/profile.h"

/* Reads the nodes' exclusive costs and the arcs' cells from `values`, and writes the solved cells
 * back there. `graph` is the profile's graph or a subgraph of it, after graph_build_adjacency.
 * `components` lists the node of each cycle and every node outside the cycles, callees before their
 * callers. */
void solve_values(const struct profile *profile, const struct graph *graph,
                  const id_list *components, enum arc_costs costs, struct values *values,
                  struct progress_meter *meter);
