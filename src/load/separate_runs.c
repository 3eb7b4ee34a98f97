#include "load/separate_runs.h"

#include "base/path.h"
#include "base/scan.h"
#include "load/loader.h"
#include "symbols/executable.h"

#include <ctype.h>
#include <string.h>

/* The number at the place where the paths first differ, in ascending order; none if one lacks it.
 */
static id_list list_numbers(const text_list *paths)
{
    const char *first = paths->items[0];
    size_t start = strlen(first);
    array_each (path, paths)
        while (strncmp(*path, first, start) != 0)
            start--;
    while (start && isdigit((unsigned char)first[start - 1]))
        start--;
    id_list numbers = {0};
    array_each (path, paths) {
        const char *at = *path + start;
        uint64_t number;
        if (scan_decimal(&at, &number) && number <= UINT32_MAX)
            array_push(&numbers, (uint32_t)number);
    }
    numbers.count = numbers.count == paths->count ? numbers.count : 0;
    array_sort(&numbers, ids_ascending);
    return numbers;
}

/* Ranks and processes are numbered one after another; the sizes of a study grow by a factor. */
bool paths_look_like_runs(const text_list *paths, const struct profile *profile)
{
    if (paths->count < 2)
        return profile->adds_runs;
    id_list numbers = list_numbers(paths);
    bool are_ranks = numbers.count > 0;
    bool are_sizes = numbers.count > 2 && numbers.items[0] > 0;
    for (size_t at = 1; at < numbers.count; at++) {
        are_ranks &= numbers.items[at] == numbers.items[at - 1] + 1;
        are_sizes &= numbers.items[at] >= 1.4 * numbers.items[at - 1];
    }
    array_free(&numbers);
    size_t folders = 0;
    array_each (path, paths)
        folders += path_is_directory(*path);
    bool is_file_per_rank = are_ranks && profile->files.count == paths->count;
    return profile->adds_runs || (are_sizes && !are_ranks) || (folders > 1 && !is_file_per_rank);
}

bool path_serves_every_run(const char *path)
{
    return strcmp(path, "-") != 0 && file_starts_as(path, starts_as_elf);
}
