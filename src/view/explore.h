/* Finds and opens the important rows of a view. "Heavy" refers to row_weight. */
#pragma once

#include "base/array.h"
#include "view/view.h"

/* Follows the heaviest child for as long as it has any weight and at least half of its parent's,
 * and returns the last row. The first step from the root is always taken. Returns NULL if the view
 * is empty. */
struct row *explore_hot_path(struct view *view, struct row *from);

/* Returns the deepest row on the path to `end` that has at least 2% of the weight of the view's
 * top, or else the first row below `from`. */
struct row *explore_last_heavy_row(const struct view *view, const struct row *from,
                                   struct row *end);

/* Sets `picked` on `from` and on about `max_rows` rows below it: the heaviest rows and their
 * ancestors. */
void explore_pick(struct view *view, struct row *from, size_t max_rows);

/* Opens the paths to the heaviest rows below `from`, until about 2,000 rows are visible or the rest
 * weigh less than `min_fraction` of the heaviest. */
void explore_open(struct view *view, struct row *from, double min_fraction);

/* These return the costliest match below `from`, or NULL. The second sets `error` if the pattern is
 * invalid. */
struct row *explore_costliest(struct view *view, struct row *from, struct matchers *matchers);
struct row *explore_costliest_match(struct view *view, struct row *from, const char *pattern,
                                    struct error *error);

/* Takes one step of a zoom: to a pattern's costliest match, or for "row:N" to the child at position
 * N, counted from 0. Returns NULL if there is no such row. */
struct row *explore_zoom(struct view *view, struct row *from, const char *step,
                         struct error *error);
/* Returns the zoom steps that lead to the row. A step is a name if its costliest match is the right
 * row, or else "row:N". Only the first few steps are tried as names. */
string_list explore_steps_to(struct view *view, struct row *row);

/* Returns the costliest row with the same procedure as a row of another view, or NULL. */
struct row *explore_same_procedure(struct view *view, const struct row *other);

/* Returns the top-level row with this name, or NULL. */
struct row *explore_top_row_named(struct view *view, const char *name);

/* A call graph that is shown as a tree has a row for every path to a node, and those can be
 * exponentially many. So a search descends only into the first row of each node, for which
 * mark_first_visit returns true. */
struct visited_nodes {
    struct map seen;
};

bool mark_first_visit(struct visited_nodes *visits, const struct view *view, const struct row *row);
