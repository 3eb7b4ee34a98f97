/* Builds a tree from a TAU run. */
#pragma once

#include "load/tau/tau_plan.h"

/* Works for whole paths or, without `has_paths`, for the roots alone. The timers' costs are added
 * later, by the plan. */
void tau_build_tree(struct tau_plan *plan, bool has_paths);
