/* Warns of code that no histogram covers, since it has no time however long it ran. */
#pragma once

#include "load/gmon/run.h"

void run_warn_of_unsampled_code(const struct gmon_run *run, struct profile *profile);
