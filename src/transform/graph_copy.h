/* The steps that hiding and collapsing share: a new graph is filled from the sum of all threads,
 * and then from each thread. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"
#include "model/tally.h"
#include "model/threads/thread_store.h"

/* Converts the old graph's `values`, which are one thread's or the sum of all, into cells of the
 * new graph. It adds those to `tally` under `thread`, which is 0 for the sum. */
typedef void graph_value_copier(void *state, const struct values *values, struct tally *tally,
                                uint32_t thread);

/* Returns a profile with the origin's procedures, metrics and graph flags, but no nodes. `phase`
 * names the work in progress reports. */
struct profile *graph_copy_start(const struct profile *origin, const struct progress *progress,
                                 const char *phase);

/* Fills the new profile's values from the origin's sum of all threads. */
void graph_copy_sum(struct profile *profile, graph_value_copier *copy_values, void *state);
/* graph_copy_thread adds the cells of one of the origin's threads to `store`. graph_copy_threads
 * copies every thread into the new profile. */
void graph_copy_thread(const struct profile *origin, uint32_t thread,
                       graph_value_copier *copy_values, void *state, struct thread_store *store,
                       struct error *error);
void graph_copy_threads(struct profile *profile, graph_value_copier *copy_values, void *state);

/* Solves the new graph if the origin was solved, marks its cycles as estimates, and returns the
 * finished profile. On failure, frees the profile and returns NULL. */
struct profile *graph_copy_finish(struct profile *profile, struct error *error);
