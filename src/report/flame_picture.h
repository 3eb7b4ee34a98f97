/* A view as a flame graph in SVG, with the callers at the top as on the screen. */
#pragma once

#include "report/report.h"

void report_flame(struct report *report);
