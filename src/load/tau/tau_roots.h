/* Which timers ran under no other, and how much the path entries tell of the calls. */
#pragma once

#include "load/tau/tau_run.h"

enum tau_calls {
    NO_PATHS,
    WHOLE_PATHS,
    CUT_PATHS,
    ODD_PATHS, /* whole, but they do not add up to the flat entries */
};

/* Stores the roots' values, by flat path, and the totals. With NO_PATHS every timer is a root. */
enum tau_calls tau_find_roots(struct tau_run *run);
