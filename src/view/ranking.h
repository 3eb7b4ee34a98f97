/* Lines, instructions or workers sorted by cost, for the keys that step through them. */
#pragma once

#include "base/array.h"

struct ranked {
    double cost;
    uint32_t id;
};

typedef ARRAY(struct ranked) ranked_list;

/* Puts the costliest first, and drops those whose cost is not above 0. */
void ranking_sort(ranked_list *list);

/* Returns the next cheaper or costlier id in a sorted list, wrapping round. Returns the costliest
 * if `id` is not listed, and `id` itself if the list is empty. */
uint32_t ranking_step(const ranked_list *list, uint32_t id, bool to_cheaper);
