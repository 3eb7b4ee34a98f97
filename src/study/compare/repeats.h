/* Repetitions of one run, which a study sees as one mean run. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"

/* Returns the mean run, or NULL on failure. Takes ownership of the repetitions and empties the
 * list. A single repetition is returned as it is. */
struct profile *repeats_combine(profile_list *repeats, const struct progress *progress,
                                struct error *error);
