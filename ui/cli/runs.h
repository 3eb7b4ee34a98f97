/* Loads the paths of a command line as runs: normally their sum, with --series a run for each path,
 * and with --repeats their mean. */
#pragma once

#include "ui/cli/options.h"

/* Appends the runs in the order of the command line, with a baseline last. On failure, `profiles`
 * has those that were loaded so far. */
bool runs_load(profile_list *profiles, const struct options *options,
               const struct load_options *load, struct error *error);
