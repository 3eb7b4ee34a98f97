/* The part of graph_solve that does each thread again. */
#pragma once

#include "model/profile.h"
#include "model/solve.h"

/* The units come callees first. */
void solve_threads(struct profile *profile, const id_list *units, enum arc_costs costs);
