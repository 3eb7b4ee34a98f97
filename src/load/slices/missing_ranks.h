/* Traces that state their own ranks, of which some may have no file. */
#pragma once

#include "model/profile.h"

/* Warns if the profile's threads, which are in the order of their ranks, have most of the run's
 * ranks but not all. It is usual to record only a few of many, but not to leave out only a few.
 * `world_size` counts only if it is more than the highest rank suggests. */
void warn_of_missing_ranks(struct profile *profile, int64_t world_size);
