/* A run's bins as instructions. A bin is a few bytes wide, and may hold several. */
#pragma once

#include "load/gmon/run.h"

void run_add_instructions(struct gmon_run *run, struct profile *profile);
