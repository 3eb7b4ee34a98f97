#include "load/separate_runs.h"

#include "base/path.h"
#include "load/loader.h"
#include "symbols/executable.h"

#include <string.h>

/* The numbers in the names of ranks are consecutive, whereas those of a scaling study, such as 2, 4
 * and 8, grow by a factor of at least about the square root of 2. */
bool paths_look_like_runs(const text_list *paths, const struct profile *profile)
{
    if (paths->count < 2 || profile->has_separate_runs)
        return false;
    id_list numbers = path_varying_numbers(paths);
    bool are_consecutive = numbers.count > 0;
    bool are_scaling_sizes = numbers.count > 2 && numbers.items[0] > 0;
    for (size_t at = 1; at < numbers.count; at++) {
        are_consecutive &= numbers.items[at] == numbers.items[at - 1] + 1;
        are_scaling_sizes &= numbers.items[at] >= 1.4 * numbers.items[at - 1];
    }
    array_free(&numbers);
    size_t folders = 0;
    array_each (path, paths)
        folders += path_is_directory(*path);
    bool is_file_per_rank = are_consecutive && profile->files.count == paths->count;
    return (are_scaling_sizes && !are_consecutive) || (folders > 1 && !is_file_per_rank);
}

bool path_is_elf_file(const char *path)
{
    return strcmp(path, "-") != 0 && file_starts_as(path, starts_as_elf);
}
