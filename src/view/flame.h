/* A view as a flame graph: each row is a box as wide as its cost, under its parent's. */
#pragma once

#include "base/array.h"
#include "view/view.h"

struct flame_box {
    struct row *row;
    int start, end; /* columns */
    double exact_start, exact_width;
};

/* Level by level, and from left to right. Rows narrower than a column are left out. */
typedef ARRAY(struct flame_box) flame;

/* The row whose descendants are drawn when this one is selected. Callers and callees have many
 * rows at the top that overlap, so there it is the one above the selection. */
struct row *flame_base(struct view *view, struct row *selected);

/* Down to a level. The path to `selected` gets a column in any case. */
flame flame_lay_out(struct view *view, struct row *selected, int width, uint32_t deepest_level);

/* The box beside the row's on its level, or NULL. */
struct row *flame_neighbour(const flame *boxes, const struct row *row, bool to_the_right);
struct row *flame_widest_child(struct view *view, struct row *row);

/* The row's change as a fraction of the larger of its two costs, from -1 to 1. 0 without a
 * baseline. */
double flame_change(const struct view *view, const struct row *row);
