/* The frame of a call graph that is made from another, for the sum and then thread by thread. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"
#include "model/tally.h"

/* An empty graph of the origin's kind. */
struct profile *graph_copy_start(const struct profile *origin);

/* `carry` tallies the new graph's cells from one table of the origin's values. The profile is
 * returned finished, or is freed on failure. */
struct profile *graph_copy_fill(struct profile *profile,
                                void (*carry)(void *state, const struct values *values,
                                              struct tally *tally, uint32_t thread),
                                void *state, struct pace *pace);
