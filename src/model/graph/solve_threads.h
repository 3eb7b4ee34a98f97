/* The part of graph_solve that does each thread again, when it is asked for. */
#pragma once

#include "model/graph/solve.h"
#include "model/profile.h"

/* Puts a reader that does so in front of the threads' store, which may still be added to. The
 * components come callees first. */
void solve_threads(struct profile *profile, const id_list *components, enum arc_costs costs);
