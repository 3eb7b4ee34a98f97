/* Steps through a view's rows in display order. Once the rows are made and sorted, the time of a
 * step depends only on their depth. */
#pragma once

#include "view/view.h"

/* These return NULL at the ends. They enter only open rows, and never leave the view's top. */
struct row *walk_first(struct view *view);
struct row *walk_last(struct view *view);
struct row *walk_next(struct view *view, struct row *row);
struct row *walk_previous(struct view *view, struct row *row);
struct row *walk_parent(const struct view *view, const struct row *row);

/* Opens the row's ancestors. */
void row_reveal(struct row *row);
/* Whether `row` is `outer` or one of its descendants. */
bool row_is_inside(const struct row *row, const struct row *outer);
/* Closes a row's descendants, and the row too unless it is the root. */
void row_close_all(struct row *row);
