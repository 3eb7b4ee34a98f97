/* Whether a row's change or loss could be chance. */
#pragma once

#include "study/study.h"

/* For each measured metric of a study that compares: what one sample adds. The caller frees it. */
double *chance_list_periods(const struct study *study);

/* The standard deviation of a column that is a change or a loss; 0 if nothing tells one. */
double chance_noise(const struct study *study, const double *values, uint32_t column);

/* False for a difference of 0, and for any other kind of column. */
bool chance_explains(const struct study *study, const double *values, uint32_t column);

/* Whether any row may have noise in that change or loss. */
bool chance_is_known(const struct study *study, uint32_t change);
