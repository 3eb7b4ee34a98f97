#include "base/path.h"

#include "base/memory.h"
#include "base/scan.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *path_basename(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_is_shared_library(const char *path)
{
    const char *name = path_basename(path);
    return ends_with(name, ".so") || strstr(name, ".so.") || strstr(name, ".so ");
}

char *path_directory(const char *path)
{
    /* The size includes the last slash, which is kept only for the root. */
    int size = (int)(path_basename(path) - path);
    return size ? format_text("%.*s", size > 1 ? size - 1 : 1, path) : format_text(".");
}

char *path_join(const char *directory, const char *name)
{
    if (name[0] == '/' || strcmp(directory, ".") == 0)
        return format_text("%s", name);
    return format_text("%s%s%s", directory, ends_with(directory, "/") ? "" : "/", name);
}

bool path_is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

void path_add_to_totals(struct path_totals *totals, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    totals->bytes += (uint64_t)status.st_size;
    if (status.st_mtime > totals->last_write)
        totals->last_write = status.st_mtime;
}

static int by_natural_order(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

void path_list_sort(path_list *list)
{
    array_sort(list, by_natural_order);
}

bool path_list_has(const path_list *sorted, const char *path)
{
    return sorted->count &&
           bsearch(&path, sorted->items, sorted->count, sizeof *sorted->items, by_natural_order);
}

id_list path_varying_numbers(const text_list *paths)
{
    const char *first = paths->items[0];
    size_t start = strlen(first);
    array_each (path, paths)
        while (strncmp(*path, first, start) != 0)
            start--;
    while (start && is_digit(first[start - 1]))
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
