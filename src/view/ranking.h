/* Lines, instructions or workers in the order of their cost, for the keys that step through them.
 */
#pragma once

#include "base/array.h"

struct ranked {
    double cost;
    uint32_t id;
};

typedef ARRAY(struct ranked) ranked_list;

/* Puts the costliest first, and drops those without a cost. */
void ranking_sort(ranked_list *list);

/* The next cheaper or costlier one in a sorted list, wrapping round. From one that is not listed it
 * is the costliest, and in an empty list it is `id` itself. */
uint32_t ranking_step(const ranked_list *list, uint32_t id, bool to_cheaper);
