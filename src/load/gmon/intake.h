/* Reads gmon files into a run. Each file keeps its own bins and basic blocks, while its calls are
 * merged into the run's. */
#pragma once

#include "load/gmon/run.h"
#include "load/loader.h"

/* Reads all inputs except `executable`, which may be NULL. If the run has no symbols yet, this
 * also searches for the program that wrote the files. */
bool run_read_files(struct gmon_run *run, const struct load *load, const struct input *executable);

/* Frees the data of all gmon files that were read. The program is kept. */
void run_free_files(struct gmon_run *run);
