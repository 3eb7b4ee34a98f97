/* Finds a pattern's matches in a measured tree, and their cost. See struct shape_methods. */
#pragma once

#include "study/shapes/shape.h"

bool tree_leads_to_match(struct matcher *matcher, const struct part *part);
uint32_t tree_count_inside(struct matcher *matcher, const struct part *context);
struct matched_cost tree_cost_of_matches(const struct match_query *query);
