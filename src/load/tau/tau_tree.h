/* Builds a tree from a TAU run. */
#pragma once

#include "load/tau/tau_plan.h"

/* If `has_paths` is true, the call paths must be whole. Otherwise the tree has only the roots and
 * their samples. The timers' costs are added later, by tau_plan_apply. */
void tau_build_tree(struct tau_plan *plan, bool has_paths);
