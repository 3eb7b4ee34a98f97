/* Disjoint sets of the numbers from 0 up to a count (union-find). */
#pragma once

#include "base/memory.h"

#include <stdint.h>

/* Returns a new array in which each number is a set of its own. */
static inline uint32_t *sets_new(uint32_t count)
{
    uint32_t *parents = allocate(count, sizeof *parents);
    for (uint32_t at = 0; at < count; at++)
        parents[at] = at;
    return parents;
}

/* The representative of the number's set. */
static inline uint32_t sets_find(uint32_t *parents, uint32_t number)
{
    while (parents[number] != number)
        number = parents[number] = parents[parents[number]];
    return number;
}

static inline void sets_join(uint32_t *parents, uint32_t a, uint32_t b)
{
    uint32_t root = sets_find(parents, a);
    parents[sets_find(parents, b)] = root;
}
