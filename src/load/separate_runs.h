/* Guesses whether paths that were added up are really several runs, so as to warn the user. */
#pragma once

#include "base/array.h"
#include "model/profile.h"

/* Whether the paths are numbered like the sizes of a scaling study, or include several folders.
 * Folders count as ranks instead if they are numbered consecutively and hold one file each.
 * `profile` is the result of loading the paths together. Returns false if loading has already
 * warned of separate runs, so that the user is not told twice. */
bool paths_look_like_runs(const text_list *paths, const struct profile *profile);

/* An executable among the paths is not a run, but supplies symbols to all runs. */
bool path_is_elf_file(const char *path);
