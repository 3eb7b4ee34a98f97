/* Metrics that a loader computes from its other metrics. */
#pragma once

#include "model/profile.h"

/* In the formula, $0 is the first metric's inclusive or exclusive value, whichever is being
 * computed. Returns the new metric, or NO_ID if the formula is not valid. */
uint32_t add_formula_metric(struct profile *profile, struct metric metric, const char *formula);
