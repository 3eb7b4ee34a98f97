/* Printing what the options ask for. */
#pragma once

#include "findings/summary.h"
#include "ui/cli/session.h"

#include <stdio.h>

/* Prints the report. Fails if values cannot be read. A write error ends the report early but is not
 * a failure, so the caller must check ferror. */
bool output_report(const struct session *session, FILE *out, struct error *error);

/* Whether the summary must be computed for this report. HTML always starts with the summary. SVG
 * never needs it, because --view=summary then draws only a flame graph. */
bool output_needs_summary(uint32_t view, enum report_format format);

/* Prints the summary, with a command for each finding's evidence. `request` is the request from
 * which the summary was made. */
bool output_summary(const struct session *session, const struct summary *summary,
                    const struct request *request, const struct report_options *options, FILE *out,
                    struct error *error);
