/* Which of the paths on a command line make which run. */
#pragma once

#include "ui/cli/options.h"

/* In the order of the command line, with a baseline last. On failure, those loaded so far. */
bool runs_load(profile_list *profiles, const struct options *options,
               const struct load_options *load, struct error *error);
