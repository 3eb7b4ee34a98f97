/* One static page with the summary, the flame graph, the tree and the hot source lines. It has no
 * script and loads nothing. */
#pragma once

#include "report/summary_report.h"
#include "view/request.h"
#include "view/source_search.h"

/* `request` is what the study was made from. Fails if the tree view cannot be opened, or if the
 * study's values cannot be read. */
bool html_put_page(const struct summary_report *report, const struct request *request,
                   struct study *study, const struct source_hints *hints, struct error *error);
