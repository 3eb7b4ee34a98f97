/* Describes a run apart from its costs. */
#pragma once

#include "load/gmon/run.h"

/* Adds the facts, warnings, caveats and remedies, and sets the metrics' sampling periods. */
void run_describe(const struct gmon_run *run, struct profile *profile);
