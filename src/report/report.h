/* A view's rows as text, CSV, JSON, folded stacks, pprof, Markdown or a flame graph. */
#pragma once

#include "report/row_choice.h"

#include <stdio.h>

extern const char *const report_format_names[REPORT_FORMAT_COUNT];

/* Writes the view in any format but REPORT_HTML. Fails if the view's values cannot be read. A write
 * error only stops the report early, so the caller must check ferror. */
bool report_write(struct view *view, const struct report_options *options, FILE *out,
                  struct error *error);

/* What each format's writer is given. */
struct report {
    struct view *view;
    struct row_choice choice;
    const struct report_options *options;
    FILE *out;
};

/* The reports' word for a kind of row. */
const char *report_kind_name(enum kind kind);
/* Whether the row's value in any metric is an estimate. */
bool report_row_is_estimated(const struct view *view, const struct row *row);
