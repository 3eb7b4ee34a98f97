/* The summary as text for a job's log, and as JSON. */
#pragma once

#include "base/array.h"
#include "findings/summary.h"

#include <stdio.h>

struct summary_report {
    const struct summary *summary;
    const struct study *study;
    const string_list *commands; /* by finding: the arguments that print its evidence, if any */
    uint32_t width; /* in columns; with 0, for a log, the text lists the commands too */
    FILE *out;
};

/* Returns a new string, such as "heat (perf), summary: 8 workers, 18.9 s". */
char *summary_title(const struct summary_report *report);

void summary_put_text(const struct summary_report *report);
void summary_put_json(const struct summary_report *report);
