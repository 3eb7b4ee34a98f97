/* Ways into a view that follow the cost. */
#pragma once

#include "base/path.h"
#include "view/view.h"

/* The end of the chain of largest children that each hold half of their parent. From the root the
 * largest top row is taken in any case. `column` of NO_ID is the view's cost. NULL without rows. */
struct row *explore_hot_path(struct view *view, struct row *from, uint32_t column);

/* Picks a row and the costliest rows below it: at most `most`, each with at least `least_cost`. */
void explore_pick(struct view *view, struct row *from, size_t most, double least_cost);

/* Opens the costliest rows from here down, until about 2,000 show. A row is opened for the sake
 * of a child with at least this fraction of the first one's cost. */
void explore_open(struct view *view, struct row *from, double least_fraction);

/* The costliest row below `from` that matches. NULL if none does; a bad pattern also fails. */
struct row *explore_costliest(struct view *view, struct row *from, struct matchers *matchers);
struct row *explore_costliest_match(struct view *view, struct row *from, const char *pattern,
                                    struct error *error);

/* Patterns whose costliest matches, each inside the last, lead to the row. Of siblings with one
 * name they can reach only the costliest. */
path_list explore_patterns_to(struct view *view, struct row *row);

/* The costliest row of the view that is the same procedure as a row of another view, or NULL. */
struct row *explore_same_procedure(struct view *view, const struct row *other);

/* An unfolded graph has a row for every path to a node, and those can be exponentially many.
 * A search goes below only the first of them: this tells whether a row is that one. */
struct visits {
    struct map seen;
};

bool visit_once(struct visits *visits, const struct view *view, const struct row *row);
