/* Adds the bins of a run's histograms as instructions. A bin is a few bytes wide, and may cover
 * several machine instructions. */
#pragma once

#include "load/gmon/run.h"

void run_add_instructions(struct gmon_run *run, struct profile *profile);
