/* Finds the source lines of a run, after its graph is built. */
#pragma once

#include "load/gmon/run.h"

/* Assigns source files and lines to the procedures, arcs, instructions and costs. Adds a caveat
 * instead if the executable has no lines. Call run_add_instructions first. */
void run_add_lines(struct gmon_run *run, struct profile *profile);
