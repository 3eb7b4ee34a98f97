/* Makes a profile that has the same tree as another, but only the costs within a range of time. */
#pragma once

#include "model/profile.h"

/* Returns a profile with the costs of a range, or NULL on failure. With times.is_separate_metric,
 * the result's only metric is "trace time". Metrics that are known only for the whole run are left
 * out. time_reader.scan must have run on `loaded` with `thorough` set. `loaded` and `*progress`
 * must outlive the result. */
struct profile *cut_time(const struct profile *loaded, struct time_range range,
                         const struct progress *const *progress, struct error *error);

/* For a profile with times.is_separate_metric: returns the costs of the whole run, with the trace
 * added as the metric "trace time". The rules of cut_time for failure and lifetimes apply. */
struct profile *cut_whole_trace(const struct profile *loaded,
                                const struct progress *const *progress, struct error *error);

/* Returns a new profile with the costs of `cut` on the tree of `reduced`. `cut` is a result of
 * cut_time or cut_whole_trace, and `reduced` is the same loaded profile with frames hidden. */
struct profile *cut_apply_hiding(const struct profile *cut, const struct profile *reduced);
