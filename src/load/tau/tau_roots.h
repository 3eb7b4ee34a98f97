/* Finds the timers that ran outside any other timer, and whether the call paths are whole, cut or
 * absent. */
#pragma once

#include "load/tau/tau_run.h"

enum tau_calls {
    NO_PATHS,
    WHOLE_PATHS,
    CUT_PATHS,
    INCONSISTENT_PATHS, /* whole, but they do not add up to the flat entries */
};

/* Stores the roots' values under their flat paths, and the totals. With NO_PATHS, every timer is a
 * root. */
enum tau_calls tau_find_roots(struct tau_run *run);
