/* The title, headings and sparkline of a series of runs. */
#pragma once

#include "view/view.h"

enum { SPARK_LEVELS = 8, MAX_SPARKLINE_WIDTH = 12 };

/* Returns a new string, such as "weak scaling from 27 to 343 workers". */
char *series_title(const struct series *series);

/* Returns a new string: the run's number of workers, or in a history its label without the ending
 * that all runs share. A long label loses the shared start too. If it is still too long, the
 * heading is the run's position, such as "#3". */
char *series_heading(const struct series *series, size_t position);

size_t sparkline_width(const struct series *series);
/* Fills `levels` with the heights of sparkline_width bars, from 0 up to SPARK_LEVELS for the
 * tallest. A bar that several runs share shows their mean. */
void sparkline_levels(const struct study *study, const struct row *row, enum side side,
                      int *levels);
