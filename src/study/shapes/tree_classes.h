/* Where each frame of a measured tree stands, and what follows from that. See struct shape_methods.
 */
#pragma once

#include "study/ledger.h"
#include "study/shapes/shape.h"

void tree_list_charges(struct ledger *ledger);
struct profile *tree_reduce(const struct profile *origin, const struct reduction_plan *plan,
                            struct error *error);
