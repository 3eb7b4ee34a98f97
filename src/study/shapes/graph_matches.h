/* Finds a pattern's matches in a call graph, and their cost. */
#pragma once

#include "study/shapes/shape.h"

/* Whether a match can be reached from a node in that direction. */
bool graph_reaches_match(struct matcher *matcher, uint32_t node, enum direction direction);
struct matched_cost graph_cost_of_matches(const struct match_query *query);
