/* The two ways to turn a run into a profile. Both use its timers up. */
#pragma once

#include "load/tau/tau_run.h"

/* For whole paths or, without `has_paths`, for the roots alone. */
void tau_build_tree(struct tau_run *run, const struct tally *roots, bool has_paths);

/* For any paths. */
void tau_build_graph(struct tau_run *run, const struct tally *roots);
