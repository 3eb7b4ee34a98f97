/* A thread reader that works each thread's values out from its times. */
#pragma once

#include "model/threads/threads.h"
#include "model/time/time_values.h"

/* `others` gives the metrics before the query's first, or is NULL. It must outlive the reader, and
 * so must the place that holds the progress. */
struct threads time_threads_open(struct time_query query, const struct threads *others,
                                 const struct progress *const *progress);

/* Gives a profile that has its tree, metrics, threads and times all its values. */
bool time_threads_fill(struct profile *profile, struct error *error);
