/* Printing what the options ask for. */
#pragma once

#include "findings/summary.h"
#include "ui/cli/session.h"

#include <stdio.h>

/* Fails if values cannot be read. It stops early if writing fails; ask ferror. */
bool output_report(const struct session *session, FILE *out, struct error *error);

/* The picture of the summary is the flame graph, and the page of any view starts with the summary.
 */
bool output_needs_summary(uint32_t view, enum report_format format);

/* `request` is what it was made from. */
bool output_summary(const struct session *session, const struct summary *summary,
                    const struct request *request, const struct report_options *options, FILE *out,
                    struct error *error);
