/* Finds where a call path leaves the user's code. */
#pragma once

#include "view/view.h"

/* Follows the path from the root to `end`, and returns the row of the last call from the user's
 * code into a library. If the path ends in the user's code, returns its last row there. Returns
 * `end`, which may be NULL, if the view shows no such row. */
struct row *own_code_last_row(const struct view *view, struct row *end);
