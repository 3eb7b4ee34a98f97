/* The mean of several repetitions of one run, as a profile like any other. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"

/* `elapsed` has each repetition's wall-clock seconds, or NaN. The mean takes ownership of the first
 * repetition's interned names, so afterwards the caller may only free the repetitions. Returns NULL
 * on failure. */
struct profile *mean_of_repeats(const profile_list *profiles, const double *elapsed,
                                const struct progress *progress, struct error *error);
