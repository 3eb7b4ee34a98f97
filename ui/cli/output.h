/* Printing what the options ask for. */
#pragma once

#include "findings/summary.h"
#include "ui/cli/session.h"

#include <stdio.h>

/* Fails if values cannot be read. It stops early if writing fails; ask ferror. */
bool output_report(const struct session *session, FILE *out, struct error *error);

/* As text or JSON. `request` is what it was made from. */
void output_summary(const struct session *session, const struct summary *summary,
                    const struct request *request, const struct report_options *options, FILE *out);
