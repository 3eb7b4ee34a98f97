/* A series as people read it. */
#pragma once

#include "view/view.h"

enum { SPARK_LEVELS = 8, WIDEST_SPARKLINE = 12 };

/* A new string: "weak scaling from 27 to 343 workers", "history from monday to friday". */
char *series_title(const struct series *series);

/* A new short string: the run's workers, or in a history what sets its label apart. */
char *series_heading(const struct series *series, size_t position);

size_t sparkline_width(const struct series *series);
/* Fills that many levels, from 0 for nothing to SPARK_LEVELS for the row's largest value. Where
 * runs share a place, it shows their mean. */
void sparkline_levels(const struct study *study, const struct row *row, enum side side,
                      int *levels);
