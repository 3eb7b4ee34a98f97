/* Seeded random numbers that are the same everywhere. */
#pragma once

#include <stdint.h>

/* From 0 to below `sides`. */
static inline unsigned roll(uint64_t *seed, unsigned sides)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(*seed >> 33) % sides;
}
