/* Writes a view as CSV. */
#pragma once

#include "report/report.h"

void report_csv(struct report *report);
