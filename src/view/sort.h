/* The order of siblings. */
#pragma once

#include "base/progress.h"
#include "view/view.h"

/* Sorts by the view's order and sets the positions. False if it was stopped, with all as it was. */
bool sort_rows(const struct view *view, struct row **rows, size_t count,
               struct progress_meter *meter);
