/* Writes a view as folded stacks, for flame graph tools. */
#pragma once

#include "report/report.h"

void report_folded(struct report *report);

/* Fails if the sort metric cannot be summed, for example if it is a ratio. */
bool report_can_fold(const struct view *view, struct error *error);
