/* A measured tree without some of its frames: their own cost and their callees go to their
 * callers. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"

enum fate {
    FATE_KEPT,
    FATE_HIDDEN, /* a hidden line keeps its cost, as line 0 */
    FATE_PLAIN,  /* a frame that is kept without its loops and lines */
};

/* `fates` is indexed by scope. The result points into the origin, which must outlive it. NULL on
 * failure. */
struct profile *hide_in_tree(const struct profile *origin, const enum fate *fates,
                             const struct progress *progress, struct error *error);
