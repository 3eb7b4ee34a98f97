/* From a row's values in successive runs, estimates its noise and finds where its level jumps. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A measured variance, and its degrees of freedom. Both are 0 if nothing was measured. */
struct variation {
    double variance, degrees;
};

/* Estimates the variance of a single run. `rises` is the direction of the change being judged. A
 * step or drift in that direction is not noise, so only moves against it count. If there are none,
 * the result is zeroed. */
struct variation history_variation(const double *values, size_t count, bool rises);

/* Returns the position of the first value after the clearest step upward, or downward if `rises` is
 * false. Returns the last position if there is no such step. */
size_t history_step(const double *values, size_t count, bool rises);
