/* Rows as a table for a mail. */
#pragma once

#include "report/report.h"

void report_text(struct report *report);
