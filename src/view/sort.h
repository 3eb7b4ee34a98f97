/* Sorts the children of a row. */
#pragma once

#include "base/progress.h"
#include "view/view.h"

/* Sorts by the view's order and sets each row's position. If the user stops the sort, returns false
 * and leaves the rows unchanged. */
bool sort_rows(const struct view *view, struct row **rows, size_t count,
               struct progress_meter *meter);
