/* Warns of code that no histogram covers, since such code is never sampled, however long it
 * runs. */
#pragma once

#include "load/gmon/run.h"

void run_warn_of_unsampled_code(const struct gmon_run *run, struct profile *profile);
