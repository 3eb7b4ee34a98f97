/* The summary's table of the runs of a series. */
#pragma once

#include "base/path.h"
#include "findings/summary.h"

#include <stdio.h>

/* New inert lines, the first being the heading; none without a series. */
path_list summary_runs_lines(const struct summary *summary, int width);

/* Further members of the summary's object. */
void summary_runs_put_json(const struct summary *summary, FILE *out);
