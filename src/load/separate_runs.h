/* Telling the runs on a command line from the files of one run. */
#pragma once

#include "base/array.h"
#include "model/profile.h"

/* By their names alone. `profile` is what they gave when loaded together; where its files show that
 * they are separate runs, it has a warning already. */
bool paths_look_like_runs(const text_list *paths, const struct profile *profile);

/* An executable is no run, but names the addresses of those beside it. */
bool path_serves_every_run(const char *path);
