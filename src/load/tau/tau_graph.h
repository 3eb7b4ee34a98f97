/* Builds a call graph from a TAU run. */
#pragma once

#include "load/tau/tau_plan.h"

/* Accepts whole or cut call paths. The timers' costs are added later, by the plan. */
void tau_build_graph(struct tau_plan *plan);
