/* From a row's values in successive runs, estimates its noise and finds where its level jumps. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A measured variance, and its degrees of freedom. Both are 0 if nothing was measured. */
struct variation {
    double variance, degrees;
};

/* Estimates the variance of a single run. A step or drift in the direction of the change being
 * judged is not noise, so only moves against that direction count. If there are none, nothing is
 * measured. */
struct variation history_variation(const double *values, size_t count, bool rises);

/* Returns the position at which the values step most clearly upward, or downward if `rises` is
 * false. */
size_t history_step(const double *values, size_t count, bool rises);
