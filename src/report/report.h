/* A view's rows as text, CSV, JSON or folded stacks. */
#pragma once

#include "report/selection.h"

#include <stdio.h>

extern const char *const report_format_names[REPORT_FORMATS];

/* Fails if the view's values cannot be read. It stops early if writing fails; ask ferror. */
bool report_write(struct view *view, const struct report_options *options, FILE *out,
                  struct error *error);

/* Stacks can carry only a cost that adds up. */
bool report_can_fold(const struct view *view, struct error *error);

/* What each format's writer is given. */
struct report {
    struct view *view;
    struct selection selection;
    const struct report_options *options;
    FILE *out;
};

void report_text(struct report *report);
void report_csv(struct report *report);
void report_json(struct report *report);
void report_folded(struct report *report);

/* The reports' word for a kind of row. */
const char *report_kind_name(enum kind kind);
bool report_row_is_estimated(const struct view *view, const struct row *row);
