#include "base/directory.h"

#include "base/array.h"
#include "base/memory.h"

#include <dirent.h>
#include <fnmatch.h>

struct directory directory_read(const char *path)
{
    struct directory directory = {path, .names = {0}};
    DIR *entries = opendir(path);
    if (!entries)
        return directory;
    for (const struct dirent *entry; (entry = readdir(entries));)
        array_push(&directory.names, format_text("%s", entry->d_name));
    closedir(entries);
    return directory;
}

void directory_free(struct directory *directory)
{
    string_list_free(&directory->names);
}

size_t directory_list_matching(path_list *list, const struct directory *directory,
                               const char *pattern)
{
    size_t first = list->count;
    array_each (name, &directory->names)
        if (fnmatch(pattern, *name, FNM_PERIOD) == 0)
            array_push(list, path_join(directory->path, *name));
    size_t count = list->count - first;
    if (count)
        path_list_sort(&(path_list){list->items + first, count, count});
    return count;
}

size_t path_list_matching(path_list *list, const char *directory, const char *pattern)
{
    struct directory listing = directory_read(directory);
    size_t count = directory_list_matching(list, &listing, pattern);
    directory_free(&listing);
    return count;
}
