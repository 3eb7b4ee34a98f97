/* Builds the call graph from a run's records. */
#pragma once

#include "load/gmon/run.h"

/* Adds the metrics, procedures, arcs and exclusive costs. */
void run_build_graph(struct gmon_run *run, struct profile *profile);

/* Returns the node for an address in a symbol, or in none. NO_ID means the profiler's own code. */
uint32_t run_node(const struct gmon_run *run, const struct symbol *symbol, uint64_t address);
