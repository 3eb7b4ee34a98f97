/* Writes a timeline as text: a line for each lane, an axis and a legend. */
#pragma once

#include "report/row_choice.h"
#include "view/timeline.h"

#include <stdio.h>

/* If there are more lanes than `options->limit`, several share a line, which is called a band. */
void timeline_put_text(FILE *out, const struct timeline *timeline, struct view *view,
                       const struct report_options *options);

/* Returns a new string. */
char *timeline_title(const struct timeline *timeline, const struct study *study);
