/* Ranks whose file is empty, damaged or absent, as a killed job or a full disk leaves them. */
#pragma once

#include "base/path.h"
#include "load/loader.h"

/* Whether two paths are equal apart from their numbers and a ".gz", like the files of one run. */
bool paths_match_except_numbers(const char *a, const char *b);

/* `files` holds, from `first` on, the files that were recognised in the directory. This appends
 * files with similar names that were not recognised, since they are probably damaged ranks. */
void lost_ranks_add_siblings(const struct load *load, const struct directory *directory,
                             path_list *files, size_t first);

/* Removes the lost inputs with a warning, and creates load->ranks so that each remaining input
 * keeps its rank. For a whole directory, it also warns of gaps in the numbers of the file names. */
void lost_ranks_leave_out(struct load *load, const bool *is_lost, bool is_whole_directory);

/* Warns of gaps in the threads' rank numbers, unless those are evenly spaced. Call it after loading
 * a whole directory. If the files state the size of the run, use warn_of_missing_ranks instead. */
void lost_ranks_warn_of_gaps(struct profile *profile);

/* Chooses between a file with a tool's default name, such as perf.data, and numbered files, such as
 * rank0.data and rank1.data. The default file must be the last of `files`. It is replaced by
 * the first series of numbered files in `others`, unless the default file is more than two seconds
 * newer than every file of that series. */
void prefer_rank_files(path_list *files, const path_list *others);
