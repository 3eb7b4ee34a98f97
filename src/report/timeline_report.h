/* A run's timeline: cells as text, or every segment as JSON. */
#pragma once

#include "report/row_choice.h"

#include <stdio.h>

/* The run must have times. The view gives the range, and whether to name spans by activity. If it
 * has a focus, its first row is marked. */
bool timeline_report_write(struct view *view, const struct report_options *options, FILE *out,
                           struct error *error);
