/* A view's rows, the heaviest first, made only as far as they are asked for. */
#pragma once

#include "base/array.h"
#include "view/view.h"

struct waiting {
    double weight, cost;
    size_t arrival;
    struct row *row;
    bool for_its_children; /* it stands in for them, with the most that they could weigh */
};

struct frontier {
    struct view *view;
    double (*weigh)(const struct view *view, const struct row *row);
    /* How many light rows may still be looked into for heavy ones, where changes cancel. */
    size_t look_ahead;
    ARRAY(struct waiting) heap;
    size_t arrivals;
    struct map entered;
};

/* By cost, a parent always comes before its children. By weight it may not. */
struct frontier frontier_by_cost(struct view *view);
struct frontier frontier_by_weight(struct view *view);
void frontier_free(struct frontier *frontier);

void frontier_add_children(struct frontier *frontier, struct row *row);
/* NULL at the end, or when the user has stopped the work. */
struct row *frontier_take(struct frontier *frontier);
