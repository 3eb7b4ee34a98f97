/* The summary as text for a job's log, and as JSON. */
#pragma once

#include "base/path.h"
#include "findings/summary.h"

#include <stdio.h>

struct summary_report {
    const struct summary *summary;
    const struct study *study;
    const path_list *commands; /* by finding: the arguments that print its evidence, if any */
    uint32_t width;            /* 0 for a log file, which also lists the commands */
    FILE *out;
};

/* Returns a new string. */
char *summary_title(const struct summary_report *report);

void summary_put_text(const struct summary_report *report);
void summary_put_json(const struct summary_report *report);
