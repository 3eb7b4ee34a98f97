/* Reading gmon files into a run. Each is parsed alone, and leaves only its bins and blocks behind:
 * its calls are added to the run's. */
#pragma once

#include "load/gmon/run.h"
#include "load/loader.h"

/* Reads all inputs but `executable`, which may be NULL. Without symbols, the program is sought. */
bool run_read_files(struct gmon_run *run, const struct load *load, const struct input *executable);

/* Forgets all that was read. */
void run_drop_files(struct gmon_run *run);
