/* The sampling error of a cost. A count of n samples has a standard deviation of about sqrt(n). */
#pragma once

#include "study/run.h"

#include <math.h>

/* If only the sampling noise is known, a significant difference exceeds this many standard
 * deviations. */
enum { NOISE_DEVIATIONS = 3 };

/* What one sample adds to a metric of the run's profile; 0 if the metric is counted exactly, or if
 * its period is not stated and cannot be guessed. */
double noise_period(const struct run *run, uint32_t metric);

/* The standard deviation of a sampled cost. */
static inline double noise_of(double cost, double period)
{
    return sqrt(fabs(cost) * period);
}
