/* Solves the call graph of a single thread when that thread is read. */
#pragma once

#include "model/graph/solve.h"
#include "model/profile.h"

/* Wraps the profile's store of threads in a reader that solves them. Cells may still be added to
 * the store. `components` is as for solve_values. */
void solve_threads(struct profile *profile, const id_list *components, enum arc_costs costs);
