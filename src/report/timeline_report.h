/* A run's timeline: cells as text, or every segment as JSON. */
#pragma once

#include "report/row_choice.h"

#include <stdio.h>

/* The run has times. The view tells the range, whether to name by activity, and with its focus the
 * row to mark. */
bool timeline_report_write(struct view *view, const struct report_options *options, FILE *out,
                           struct error *error);
