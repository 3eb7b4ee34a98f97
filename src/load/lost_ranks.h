/* Ranks whose file is empty, damaged or absent, as a killed job or a full disk leaves them. */
#pragma once

#include "base/path.h"
#include "load/loader.h"

/* Whether two paths differ in nothing but their numbers and a ".gz", as the files of one run do. */
bool paths_differ_in_numbers(const char *a, const char *b);

/* The files from `first` on were found in the directory by their content. Appends those beside them
 * that are named like them, and so should have been found too. */
void lost_ranks_add_siblings(const struct load *load, const char *directory, path_list *files,
                             size_t first);

/* Takes the inputs that are marked as lost out of the load, with a warning, and numbers the rest so
 * that each keeps its rank. A whole directory should also have no gap in its files' numbers. */
void lost_ranks_leave_out(struct load *load, const bool *is_lost, bool is_whole_directory);

/* After loading a whole directory: warns of a gap in the ranks that the files themselves state. */
void lost_ranks_check_stated(struct profile *profile);

/* `files` ends in one that has the tool's default name, such as perf.data. Replaces it with the
 * `others` that are numbered like ranks, unless it is newer than they are. */
void prefer_rank_files(path_list *files, const path_list *others);
