/* Maps between the rows of a view and the slots of its timeline. */
#pragma once

#include "view/view.h"

/* Returns a new array by slot: whether time there is part of the row's inclusive cost. If `row` is
 * NULL, no slot is marked. */
bool *time_rows_mark_slots(const struct view *view, const struct row *row);

/* Returns a scope's row, or that of its nearest ancestor that has one. `view` must be a tree
 * view. */
struct row *time_rows_find(struct view *view, uint32_t slot);
