#include "view/chain.h"

#include "model/code.h"
#include "view/view.h"
#include "view/walk.h"

#include <math.h>

enum { MIN_CHAIN_LENGTH = 3 };

/* Returns the row's only child if that is a call with all of the row's cost, or else NULL. */
static struct row *next_in_chain(struct view *view, struct row *row)
{
    const double tolerance = 1e-9;
    if (row == view->top || !row->level || view->layout.kind == VIEW_FLAT ||
        !kind_is_frame(row_part(row)->kind))
        return NULL;
    struct rows children = row_children(view, row);
    if (children.count != 1 || !kind_is_frame(row_part(children.at[0])->kind))
        return NULL;
    double cost = row_cost(view, row);
    bool has_same_cost =
        cost > 0 && fabs(cost - row_cost(view, children.at[0])) <= tolerance * cost &&
        fabs(row_weight(view, row) - row_weight(view, children.at[0])) <= tolerance * cost;
    return has_same_cost ? children.at[0] : NULL;
}

/* Folds the `length` rows that end at `last`, unless they are too few to be a chain. */
static void fold(struct row *last, uint32_t length)
{
    for (uint32_t at = 1; length >= MIN_CHAIN_LENGTH && at < length; at++) {
        last = last->parent;
        last->is_folded = last->open = true;
    }
}

void chain_fold_above(struct view *view, struct row *row)
{
    while (row->level && row != view->top) {
        struct row *last = row;
        uint32_t length = 1;
        for (; next_in_chain(view, row->parent); length++)
            row = row->parent;
        fold(last, length);
        row = row->parent;
    }
}

struct row *chain_open(struct view *view, struct row *row)
{
    /* In a call graph, recursion could make an endless chain. */
    enum { MAX_OPENED_LENGTH = 1000 };
    struct row *last = row;
    uint32_t length = 1;
    for (; length < MAX_OPENED_LENGTH && next_in_chain(view, last); length++)
        last = next_in_chain(view, last);
    /* Opening a top-level row folds it only in the tree view. In the callers and callees views,
     * those rows are the list of procedures that the user chooses from. */
    if (length < MIN_CHAIN_LENGTH || (row->level == 1 && view->layout.kind != VIEW_TREE))
        last = row;
    else
        fold(last, length);
    last->open = true;
    return last;
}

bool chain_hides(struct view *view, struct row *row)
{
    return row->is_folded && row->open && next_in_chain(view, row);
}

struct row *chain_first(struct view *view, struct row *last)
{
    while (last != view->top && last->level && chain_hides(view, last->parent))
        last = last->parent;
    return last;
}

struct row *chain_last(struct view *view, struct row *row)
{
    while (row && chain_hides(view, row))
        row = next_in_chain(view, row);
    return row;
}

bool chain_unfold(struct view *view, struct row *last)
{
    struct row *first = chain_first(view, last);
    for (struct row *row = last; row != first; row = row->parent)
        row->parent->is_folded = false;
    return first != last;
}

struct row *chain_next(struct view *view, struct row *row)
{
    return chain_last(view, walk_next(view, row));
}

struct row *chain_previous(struct view *view, struct row *row)
{
    return walk_previous(view, chain_first(view, row));
}

struct row *chain_parent(struct view *view, struct row *row)
{
    return walk_parent(view, chain_first(view, row));
}
