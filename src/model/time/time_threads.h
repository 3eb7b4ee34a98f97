/* A thread reader that computes each thread's values from its timed records. */
#pragma once

#include "model/threads/threads.h"
#include "model/time/time_values.h"

/* Returns threads whose values are their costs in the query's range. `others` supplies the metrics
 * before query.first_metric, or is NULL. Slow reads report to whatever *progress is at the time.
 * Both `others` and *progress must outlive the reader. */
struct threads time_threads_open(struct time_query query, const struct threads *others,
                                 const struct progress *const *progress);

/* Computes all values of a profile from its times. Its tree, metrics and threads must be
 * complete. */
bool time_threads_fill(struct profile *profile, struct error *error);
