/* A chain is three or more calls in a row, of which each holds all the cost of the one before, as
 * _start, __libc_start_main and main do. On the screen, its last row stands for all of it. */
#pragma once

#include "view/view.h"

/* Folds the chains on the way from the view's top down to this row, which is open. */
void chain_fold_above(struct view *view, struct row *row);
/* Opens the row. If a chain starts there, it opens and folds that. Returns the row that shows. */
struct row *chain_open(struct view *view, struct row *row);
/* Shows each row of the chain that ends here. Returns whether there was one. */
bool chain_unfold(struct view *view, struct row *last);

/* Whether a later row of its chain stands for it. */
bool chain_hides(struct view *view, struct row *row);
/* The ends of the row's chain, or the row itself. */
struct row *chain_first(struct view *view, struct row *last);
struct row *chain_last(struct view *view, struct row *row);

/* As in walk.h, but only through the rows that show. */
struct row *chain_next(struct view *view, struct row *row);
struct row *chain_previous(struct view *view, struct row *row);
struct row *chain_parent(struct view *view, struct row *row);
