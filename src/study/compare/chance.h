/* Whether a row's change or loss could be chance. */
#pragma once

#include "study/study.h"

/* What a study that compares keeps for the functions below. */
struct chance *chance_new(const struct study *study);
void chance_free(struct chance *chance);

/* The standard deviation of a column that is a change or a loss; 0 if nothing tells one. */
double chance_noise(const struct study *study, const double *values, uint32_t column);

/* False for a difference of 0, and for any other kind of column. */
bool chance_explains(const struct study *study, const double *values, uint32_t column);

/* Whether any row may have noise in that change or loss. */
bool chance_is_known(const struct study *study, uint32_t change);
