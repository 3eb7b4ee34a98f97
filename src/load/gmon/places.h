/* Finds the source lines of a run, after its graph is built. */
#pragma once

#include "load/gmon/run.h"

/* Places procedures, arcs and costs in the source. */
void run_add_lines(struct gmon_run *run, struct profile *profile);
