/* Between the rows of a view and the slots of its timeline. */
#pragma once

#include "view/view.h"

/* A new table by slot: whether what is spent there is part of the row's inclusive cost. */
bool *time_rows_mark(const struct view *view, const struct row *row);

/* In the tree view: a scope's row, or that of the nearest scope above it that has one. */
struct row *time_rows_find(struct view *view, uint32_t slot);
