/* The steps that hiding and collapsing share: a new graph is filled from the sum of all threads,
 * and then from each thread. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"
#include "model/tally.h"
#include "model/threads/thread_store.h"

/* Converts one table of the old graph's values, and adds the resulting cells of the new graph to
 * `tally`. */
typedef void graph_value_copier(void *state, const struct values *values, struct tally *tally,
                                uint32_t thread);

/* Returns an empty graph with the origin's procedures, metrics and flags. */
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
