/* A run as a call graph. */
#pragma once

#include "load/tau/tau_plan.h"

/* For any paths. The timers' costs are left to the plan. */
void tau_build_graph(struct tau_plan *plan);
