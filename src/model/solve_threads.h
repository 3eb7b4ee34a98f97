/* The part of graph_solve that does each thread again. */
#pragma once

#include "model/profile.h"
#include "model/solve.h"

/* The components come callees first. */
void solve_threads(struct profile *profile, const id_list *components, enum arc_costs costs);
