/* Writes a timeline as text: a line for each lane, an axis and a legend. */
#pragma once

#include "report/row_choice.h"
#include "view/timeline.h"

#include <stdio.h>

/* Lanes share lines if there are more of them than `options->limit`, which defaults to 64. */
void timeline_put_text(FILE *out, const struct timeline *timeline, struct view *view,
                       const struct report_options *options);

/* Returns a new string, such as "app (perf), timeline by procedure". */
char *timeline_title(const struct timeline *timeline, const struct study *study);
