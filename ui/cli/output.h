/* Printing what the options ask for. */
#pragma once

#include "findings/summary.h"
#include "ui/cli/session.h"

#include <stdio.h>

/* Fails if values cannot be read. A write error only stops it early, so the caller must check
 * ferror. */
bool output_report(const struct session *session, FILE *out, struct error *error);

/* Whether the report needs the summary. An HTML page of any view starts with the summary. The SVG
 * of the summary is only a flame graph, so it does not. */
bool output_needs_summary(uint32_t view, enum report_format format);

/* `request` is the request from which the summary was made. */
bool output_summary(const struct session *session, const struct summary *summary,
                    const struct request *request, const struct report_options *options, FILE *out,
                    struct error *error);
