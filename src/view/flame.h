/* A view as a flame graph: each row is a box as wide as its cost, under its parent's. */
#pragma once

#include "base/array.h"
#include "view/view.h"

struct flame_box {
    struct row *row;
    int start, end;                  /* in screen columns; `end` is exclusive */
    double exact_start, exact_width; /* the same, before rounding */
};

/* The boxes, level by level and from left to right. Rows that are narrower than half a column, or
 * that rounding leaves without a column, are left out. */
typedef ARRAY(struct flame_box) flame;

/* Returns the row at the base of the graph. After a zoom and in the tree view, that is the view's
 * top. Otherwise it is the top-level row that holds `selected`, since those rows overlap in
 * cost. */
struct row *flame_base(struct view *view, struct row *selected);

/* Lays out the rows down to a level. The path to `selected` is always at least a column wide. */
flame flame_lay_out(struct view *view, struct row *selected, int width, uint32_t deepest_level);

/* Returns the row of the box to the left or right of the row's, on the same level, or NULL. */
struct row *flame_neighbour(const flame *boxes, const struct row *row, bool to_the_right);
struct row *flame_widest_child(struct view *view, struct row *row);

/* Returns the row's change as a fraction of the larger of its two costs, which is from -1 to 1
 * unless their signs differ. Returns 0 if there is no baseline, or if the change is within its
 * noise. */
double flame_change(const struct view *view, const struct row *row);
