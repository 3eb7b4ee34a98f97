/* Rows as stacks for flame graph tools. */
#pragma once

#include "report/report.h"

void report_folded(struct report *report);

/* Stacks can carry only a cost that adds up. */
bool report_can_fold(const struct view *view, struct error *error);
