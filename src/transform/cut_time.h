/* A profile's costs within a range of time, on its own tree. */
#pragma once

#include "model/profile.h"

/* Returns a profile with the costs of a range. If the trace is a separate metric, that is its only
 * metric. `loaded` must have been scanned thoroughly. Both it and the pointer that `progress`
 * points to must outlive the result. NULL on failure. */
struct profile *cut_time(const struct profile *loaded, struct time_range range,
                         const struct progress *const *progress, struct error *error);

/* Returns the whole profile, with its trace added as the metric "trace time". */
struct profile *cut_whole_trace(const struct profile *loaded,
                                const struct progress *const *progress, struct error *error);

/* Maps the result of either function onto `reduced`, a tree in which frames were hidden. */
struct profile *cut_carry_over(const struct profile *cut, const struct profile *reduced);
