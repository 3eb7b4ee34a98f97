/* Detects missing ranks in formats whose traces record their own rank numbers. */
#pragma once

#include "model/profile.h"

/* Warns if the profile has most of the run's ranks but not all. Users often record only a few ranks
 * on purpose, but seldom leave out only a few. The threads must be in the order of their ranks.
 * The run's size is `world_size`, or the highest rank plus one if that is larger. */
void warn_of_missing_ranks(struct profile *profile, int64_t world_size);
