/* What a hot procedure's own code does on the machine. Each is NaN where the profile cannot tell.
 */
#pragma once

#include "findings/inquiry.h"

/* The share of its own cost that is on vector instructions. */
double hot_code_vector_share(const struct inquiry *inquiry, uint32_t procedure);

/* The share of its accesses to memory that miss the last cache. */
double hot_code_miss_rate(const struct inquiry *inquiry, uint32_t procedure);
