/* Several files of stacks, each of which is one rank. */
#pragma once

#include "load/loader.h"
#include "model/merger.h"

/* Warns if the program that costs most in one file is absent from another, and the reverse.
 * `programs` names the one that each of the merger's nodes belongs to. */
void stack_files_compare(const struct load *load, const struct merger *merger,
                         const name_id *programs);
