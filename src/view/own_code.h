/* Finds where a call path leaves the user's code. */
#pragma once

#include "view/view.h"

/* Returns the library call that the user's last frame makes on the path to `end`, or else the last
 * row inside that frame. Returns `end`, which may be NULL, if no frame is the user's. */
struct row *own_code_end(const struct view *view, struct row *end);
