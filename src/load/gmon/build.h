/* Builds the call graph from a run's records. */
#pragma once

#include "load/gmon/run.h"

/* Adds the metrics, procedures, arcs and exclusive costs. */
void run_build_graph(struct gmon_run *run, struct profile *profile);

/* Returns the graph node for an address. `symbol` is the symbol that contains it, or NULL. Returns
 * NO_ID for the profiler's own code. */
uint32_t run_node(const struct gmon_run *run, const struct symbol *symbol, uint64_t address);
