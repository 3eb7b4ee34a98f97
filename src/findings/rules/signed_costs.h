/* A profile with costs of both signs, such as the difference of two heaps. Its total is no measure.
 */
#pragma once

#include "findings/inquiry.h"
#include "findings/survey.h"

bool signed_costs_abound(const struct survey *survey);
void signed_costs_find(struct inquiry *inquiry);
