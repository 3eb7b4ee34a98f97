/* Writes a run's timeline as text, Markdown or SVG, or lists all of its segments as JSON. */
#pragma once

#include "report/row_choice.h"

#include <stdio.h>

/* The run must have times. The view gives the range, and whether to name spans by activity. If the
 * view has a focus, text and Markdown mark the spans of the view's first row. */
bool timeline_report_write(struct view *view, const struct report_options *options, FILE *out,
                           struct error *error);
