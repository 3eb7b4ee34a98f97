/* Checks that several files of stacks come from the same program. */
#pragma once

#include "load/loader.h"
#include "model/merger.h"

/* Warns if the files seem to be of different programs: the costliest program in the first file is
 * absent from another file, and that file's costliest program is absent from the first. `programs`
 * holds the program's name for each of the merger's nodes. */
void stack_files_check_programs(const struct load *load, const struct merger *merger,
                                const name_id *programs);
