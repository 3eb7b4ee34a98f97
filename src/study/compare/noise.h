/* How far a sampled cost may be off by chance. A count of n samples varies by about its root. */
#pragma once

#include "study/run.h"

#include <math.h>

/* A difference counts from this many standard deviations on. */
enum { NOISE_DEVIATIONS = 3 };

/* What one sample adds to a metric of the run's profile; 0 if it is counted exactly. */
double noise_period(const struct run *run, uint32_t metric);

/* The standard deviation. */
static inline double noise_of(double cost, double period)
{
    return sqrt(fabs(cost) * period);
}
