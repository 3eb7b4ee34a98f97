/* A priority queue that yields a view's rows, the heaviest first, and makes them on demand. */
#pragma once

#include "base/array.h"
#include "view/view.h"

struct frontier_entry {
    double weight, cost; /* entries are ordered by weight, and then by row_cost */
    size_t arrival;      /* the order of insertion, which breaks ties */
    struct row *row;
    /* The entry stands for the row's children, and `weight` is an upper bound on their weights. */
    bool is_for_children;
};

struct frontier {
    struct view *view;
    double (*weigh)(const struct view *view, const struct row *row);
    /* Increases and decreases can cancel, so a light row may have heavy children. This is how many
     * more rows may be opened early to look for such children. */
    size_t look_ahead_budget;
    ARRAY(struct frontier_entry) heap;
    size_t arrivals;
    struct map expanded; /* the set of rows whose children have been added */
};

/* These return an empty queue that is ordered by row_cost or by row_weight. By cost, a parent
 * always comes before its children. A weight can be the size of a change, so by weight a child
 * may come first. */
struct frontier frontier_by_cost(struct view *view);
struct frontier frontier_by_weight(struct view *view);
void frontier_free(struct frontier *frontier);

void frontier_add_children(struct frontier *frontier, struct row *row);
/* Returns NULL at the end, or when the user has stopped the work. */
struct row *frontier_pop(struct frontier *frontier);
