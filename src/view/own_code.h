/* Where a path of the tree leaves the user's code. */
#pragma once

#include "view/view.h"

/* Of the path down to `end`, which may be NULL: the library call that the user's last frame makes,
 * or else the last row in that frame. It is `end` if no frame is the user's. */
struct row *own_code_end(const struct view *view, struct row *end);
