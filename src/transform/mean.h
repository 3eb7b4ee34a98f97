/* The mean of several repetitions of one run, as a profile like any other. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"

/* `elapsed` has each repetition's seconds on the wall clock, or NaN. The mean takes over the names
 * of the first repetition, so the repetitions must be freed without further use. NULL on
 * failure. */
struct profile *mean_of_repeats(const profile_list *profiles, const double *elapsed,
                                const struct progress *progress, struct error *error);
