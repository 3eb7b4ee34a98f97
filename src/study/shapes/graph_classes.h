/* Classifies the nodes of a call graph for the ledger, and applies --hide, --collapse and
 * --own-code. See struct shape_methods. */
#pragma once

#include "study/ledger.h"
#include "study/shapes/shape.h"

void graph_list_charges(struct ledger *ledger);
struct profile *graph_reduce(const struct profile *origin, const struct reduction_plan *plan,
                             struct error *error);
