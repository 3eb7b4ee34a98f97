/* Writes a view as a plain text table. */
#pragma once

#include "report/report.h"

void report_text(struct report *report);
