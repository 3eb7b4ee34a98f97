/* The selected run as a gzipped pprof file, which needs no binary to be opened again. */
#pragma once

#include "report/report.h"

void report_pprof(struct report *report);
