/* The summary's table of the runs of a series. */
#pragma once

#include "base/array.h"
#include "findings/summary.h"

#include <stdio.h>

/* Returns the lines of the table as new strings that are safe to print. The first is the heading.
 * The list is empty without a series, or if a run lacks the summary's metric. */
string_list summary_series_table(const struct summary *summary, int width);

/* Writes the series and its runs as members of the JSON object of the summary. */
void summary_runs_put_json(const struct summary *summary, FILE *out);
