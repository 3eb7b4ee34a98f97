/* Builds a call graph from a TAU run. */
#pragma once

#include "load/tau/tau_plan.h"

/* The call paths may be whole, or cut to their last few names. The timers' costs are added later,
 * by tau_plan_apply. */
void tau_build_graph(struct tau_plan *plan);
