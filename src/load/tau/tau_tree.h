/* A run as a tree. */
#pragma once

#include "load/tau/tau_plan.h"

/* For whole paths or, without `has_paths`, for the roots alone. The timers' costs are left to the
 * plan. */
void tau_build_tree(struct tau_plan *plan, bool has_paths);
