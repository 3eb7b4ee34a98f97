/* Rows for a spreadsheet. */
#pragma once

#include "report/report.h"

void report_csv(struct report *report);
