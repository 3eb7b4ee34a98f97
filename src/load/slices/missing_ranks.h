/* Detects missing ranks in formats whose traces record their own rank numbers. */
#pragma once

#include "model/profile.h"

/* Warns if the profile has most of the run's ranks but not all. Users often record only a few ranks
 * on purpose, but seldom leave out only a few. The threads must be in the order of their ranks.
 * `world_size` is used only if it exceeds what the highest rank implies. */
void warn_of_missing_ranks(struct profile *profile, int64_t world_size);
