/* A chain is three or more nested calls that all have the same cost, such as _start,
 * __libc_start_main and main. The screen folds a chain, and shows only its last row. */
#pragma once

#include "view/view.h"

/* Folds the chains between the view's top and this row, whose ancestors must be open. */
void chain_fold_above(struct view *view, struct row *row);
/* Opens the row, and folds the chain that starts there, if any; a top-level row is folded only in
 * the tree view. Returns the folded chain's last row, or else `row`. */
struct row *chain_open(struct view *view, struct row *row);
/* Unfolds the chain that ends at this row. Returns whether there was one. */
bool chain_unfold(struct view *view, struct row *last);

/* Whether the row is hidden inside a folded chain. */
bool chain_hides(struct view *view, struct row *row);
/* These return the ends of the row's folded chain, or the row itself if it is in none. */
struct row *chain_first(struct view *view, struct row *last);
struct row *chain_last(struct view *view, struct row *row);

/* These step like the functions of walk.h, but skip the rows that chains hide. */
struct row *chain_next(struct view *view, struct row *row);
struct row *chain_previous(struct view *view, struct row *row);
struct row *chain_parent(struct view *view, struct row *row);
