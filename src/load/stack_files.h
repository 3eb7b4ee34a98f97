/* Checks that several files of stacks come from the same program. */
#pragma once

#include "load/loader.h"
#include "model/merger.h"

/* Warns if two files each lack the other's costliest program. `programs` gives the program of each
 * of the merger's nodes. */
void stack_files_compare(const struct load *load, const struct merger *merger,
                         const name_id *programs);
