/* A run as a tree. */
#pragma once

#include "load/tau/tau_run.h"

/* For whole paths or, without `has_paths`, for the roots alone. It uses the timers up. */
void tau_build_tree(struct tau_run *run, const struct tally *roots, bool has_paths);
