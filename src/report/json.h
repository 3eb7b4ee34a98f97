/* Rows for a script. */
#pragma once

#include "report/report.h"

void report_json(struct report *report);
