/* Finds the timers that ran outside any other timer, and whether the call paths are whole, cut or
 * absent. */
#pragma once

#include "load/tau/tau_run.h"

enum tau_path_coverage {
    NO_PATHS, /* only flat entries, or phases */
    WHOLE_PATHS,
    CUT_PATHS,          /* TAU kept only the last few names of each path */
    INCONSISTENT_PATHS, /* whole, but they do not add up to the flat entries */
};

/* Fills the run's TAU_ROOTS store with the roots' values and the totals. With NO_PATHS, every timer
 * is a root. */
enum tau_path_coverage tau_find_roots(struct tau_run *run);
