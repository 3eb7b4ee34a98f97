/* What one row's values, night after night, tell by themselves. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The standard deviation between two runs of the same program. A step or a drift in the direction
 * of the change that is being judged is no noise, so only what goes up and down counts. 0 if the
 * values never turn back. */
double history_spread(const double *values, size_t count, bool rises);

/* The position from which the values differ most clearly from those before, in that direction. */
size_t history_step(const double *values, size_t count, bool rises);
