/* Ways into a view that follow the weight. */
#pragma once

#include "base/path.h"
#include "view/view.h"

/* The end of the chain of heaviest children that each hold half of their parent. From the root the
 * heaviest top row is taken in any case. NULL without rows. */
struct row *explore_hot_path(struct view *view, struct row *from);

/* The last row on the way down to `end` that is worth a look: it has a fiftieth of the weight of
 * the view's top, or is the first below `from`. */
struct row *explore_last_that_matters(const struct view *view, const struct row *from,
                                      struct row *end);

/* Picks a row, and about `most` below it: the heaviest, with the way to them. */
void explore_pick(struct view *view, struct row *from, size_t most);

/* Opens the way to the heaviest rows from here down, until about 2,000 show or they weigh less than
 * this fraction of the heaviest. */
void explore_open(struct view *view, struct row *from, double least_fraction);

/* The costliest row below `from` that matches. NULL if none does; a bad pattern also fails. */
struct row *explore_costliest(struct view *view, struct row *from, struct matchers *matchers);
struct row *explore_costliest_match(struct view *view, struct row *from, const char *pattern,
                                    struct error *error);

/* One step of a zoom: a pattern's costliest match, or for "row:N" the child at that position. */
struct row *explore_zoom(struct view *view, struct row *from, const char *step,
                         struct error *error);
/* The steps that lead to the row, by name where that can tell it from its like. */
path_list explore_steps_to(struct view *view, struct row *row);

/* The costliest row of the view that is the same procedure as a row of another view, or NULL. */
struct row *explore_same_procedure(struct view *view, const struct row *other);

/* The top row with this name, or NULL. */
struct row *explore_top_row_named(struct view *view, const char *name);

/* An unfolded graph has a row for every path to a node, and those can be exponentially many.
 * A search goes below only the first of them: this tells whether a row is that one. */
struct visits {
    struct map seen;
};

bool visit_once(struct visits *visits, const struct view *view, const struct row *row);
