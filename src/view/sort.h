/* Sorts the children of a row. */
#pragma once

#include "base/progress.h"
#include "view/view.h"

/* Sorts by the view's order and sets the positions. If stopped, returns false and changes none. */
bool sort_rows(const struct view *view, struct row **rows, size_t count,
               struct progress_meter *meter);
