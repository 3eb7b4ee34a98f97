/* The metrics that hpcviewer computes from stored ones. */
#pragma once

#include "model/profile.h"

/* Returns the text in the parentheses at the end of a metric's name, or NULL. */
const char *db_unit_from_name(struct profile *profile, const char *name);

/* Adds each GPU ratio whose operands the profile has, unless a metric has the ratio's name. */
void db_add_gpu_ratios(struct profile *profile);

/* Adds the mean over the threads and, unless `squares` is NO_ID, the standard deviation and the
 * coefficient of variation. The arguments are the metrics that hold the sum, the number of threads
 * and the sum of squares. */
void db_add_mean_and_deviation(struct profile *profile, uint32_t sum, uint32_t threads,
                               uint32_t squares);
