/* Finds a row's children again in the baseline. Names decide, never ids, addresses or folders, and
 * lines only by their order, so that a program that was edited and rebuilt still compares. */
#pragma once

#include "study/study.h"

/* For each of this run's parts, the position of its twin among the baseline's, or NO_ID.
 * `above` holds the parent row's values. The caller frees the list. */
uint32_t *pair_parts(const struct study *study, const struct part_list lists[RUNS],
                     const double *above);
