/* Finds a pattern's matches in a call graph, and their cost. */
#pragma once

#include "study/shapes/shape.h"

/* Whether a match lies below the node's row, in the view that `direction` stands for. That the node
 * itself matches is not enough. */
bool graph_reaches_match(struct matcher *matcher, uint32_t node, enum direction direction);
struct matched_cost graph_cost_of_matches(const struct match_query *query);
