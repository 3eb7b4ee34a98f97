/* The title, headings and sparkline of a series of runs. */
#pragma once

#include "view/view.h"

enum { SPARK_LEVELS = 8, WIDEST_SPARKLINE = 12 };

/* Returns a new string, such as "weak scaling from 27 to 343 workers". */
char *series_title(const struct series *series);

/* Returns a new string: the run's number of workers, or in a history the distinct part of its
 * label. */
char *series_heading(const struct series *series, size_t position);

size_t sparkline_width(const struct series *series);
/* Fills sparkline_width levels, from 0 for nothing to SPARK_LEVELS for the row's largest value.
 * Where several runs share a character, it shows their mean. */
void sparkline_levels(const struct study *study, const struct row *row, enum side side,
                      int *levels);
