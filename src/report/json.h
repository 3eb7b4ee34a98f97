/* Writes a view as JSON. */
#pragma once

#include "report/report.h"

void report_json(struct report *report);
