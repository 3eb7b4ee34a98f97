/* What one row's values, night after night, tell by themselves. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A measured variance, and its degrees of freedom. Both are 0 if nothing was measured. */
struct variation {
    double variance, degrees;
};

/* That of one run. A step or a drift in the direction of the change that is being judged is no
 * noise, so only what goes up and down counts. Nothing is measured if the values never turn back.
 */
struct variation history_variation(const double *values, size_t count, bool rises);

/* The position from which the values differ most clearly from those before, in that direction. */
size_t history_step(const double *values, size_t count, bool rises);
