/* Makes a profile that has the same tree as another, but only the costs within a range of time. */
#pragma once

#include "model/profile.h"

/* Returns a profile with the costs of a range, or NULL on failure. If the trace is a separate
 * metric, the result has only that metric. Metrics that are known only for the whole run are left
 * out. time_reader.scan must have run on `loaded` with `thorough` set. `loaded` and `*progress`
 * must outlive the result. */
struct profile *cut_time(const struct profile *loaded, struct time_range range,
                         const struct progress *const *progress, struct error *error);

/* Returns the whole profile, with its trace added as the metric "trace time". */
struct profile *cut_whole_trace(const struct profile *loaded,
                                const struct progress *const *progress, struct error *error);

/* Returns a new profile with the costs of `cut` on the tree of `reduced`. `cut` is a result of
 * cut_time or cut_whole_trace, and `reduced` is the same loaded profile with frames hidden. */
struct profile *cut_apply_hiding(const struct profile *cut, const struct profile *reduced);
