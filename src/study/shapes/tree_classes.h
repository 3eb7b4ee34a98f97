/* Classifies the frames of a measured tree for the ledger, and chooses those that --hide,
 * --collapse and --own-code remove. See struct shape_methods. */
#pragma once

#include "study/ledger.h"
#include "study/shapes/shape.h"

void tree_list_charges(struct ledger *ledger);
struct profile *tree_reduce(const struct profile *origin, const struct reduction_plan *plan,
                            struct error *error);
