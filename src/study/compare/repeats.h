/* Repetitions of one run, which a study sees as one mean run. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"

/* Frees the profiles and empties the list. NULL on failure. */
struct profile *repeats_combine(profile_list *repeats, const struct progress *progress,
                                struct error *error);
