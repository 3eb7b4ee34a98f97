/* A profile's costs within a range of time, on its own tree. */
#pragma once

#include "model/profile.h"

/* Where the trace is a metric of its own, it is the only one. The results lean on the profile,
 * which has been scanned thoroughly, and on the place that holds the progress. NULL on failure. */
struct profile *cut_time(const struct profile *loaded, struct time_range range,
                         const struct progress *const *progress, struct error *error);

/* With all of such a trace as one more metric. */
struct profile *cut_whole_trace(const struct profile *loaded,
                                const struct progress *const *progress, struct error *error);

/* The costs of either, on a tree that was made from the loaded one. */
struct profile *cut_carry_over(const struct profile *cut, const struct profile *reduced);
