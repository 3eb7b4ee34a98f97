/* A view or the summary as Markdown, for a ticket or a pull request. */
#pragma once

#include "report/report.h"
#include "report/summary_report.h"

void report_markdown(struct report *report);
void summary_put_markdown(const struct summary_report *report);
