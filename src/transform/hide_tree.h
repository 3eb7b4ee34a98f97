/* A measured tree without some of its frames: their own cost and their callees go to their
 * callers. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"

/* What hide_in_tree does with a scope. */
enum scope_action {
    SCOPE_KEEP,
    SCOPE_HIDE,            /* a frame is removed; a line keeps its cost, but becomes line 0 */
    SCOPE_KEEP_FRAME_ONLY, /* a frame is kept, but its loops and lines are removed */
};

/* `actions` is indexed by scope. The result points into `origin`, which must outlive it. NULL on
 * failure. */
struct profile *hide_in_tree(const struct profile *origin, const enum scope_action *actions,
                             const struct progress *progress, struct error *error);
