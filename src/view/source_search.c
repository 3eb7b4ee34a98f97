#include "view/source_search.h"

#include "base/array.h"
#include "base/directory.h"
#include "base/memory.h"
#include "base/scan.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SUFFIXES = 40, MAX_FOLDER_ENTRIES = 20000 };

struct lookup {
    char *found;
    path_list *tried;
};

/* Stores the path as found or as tried, unless the search is over or has tried it before. Takes
 * ownership of the path. */
static void try_path(struct lookup *lookup, char *path)
{
    bool is_worth_trying = !lookup->found;
    array_each (earlier, lookup->tried)
        is_worth_trying = is_worth_trying && strcmp(*earlier, path) != 0;
    if (!is_worth_trying)
        free(path);
    else if (path_is_regular(path))
        lookup->found = path;
    else
        array_push(lookup->tried, path);
}

/* Applies an OLD=NEW map. A profile database adds a prefix to the paths of its source copies, so
 * OLD may match from any folder of the path on. */
static void try_map(struct lookup *lookup, const char *path, const char *map)
{
    size_t size = strcspn(map, "=");
    const char *replacement = map + size + 1;
    while (size && map[size - 1] == '/')
        size--;
    for (const char *at = path; *at; at++) {
        bool at_boundary = at == path || (size && (at[-1] == '/' || *at == '/'));
        if (at_boundary && strncmp(at, map, size) == 0 && (at[size] == '/' || !at[size])) {
            try_path(lookup, format_text("%s%s", *replacement ? replacement : ".", at + size));
            return;
        }
    }
}

/* Tries the path in each folder, then the path without its first component, and so on. */
static void try_suffixes(struct lookup *lookup, const char *suffix, const char *const *folders,
                         size_t count)
{
    for (size_t tries = 0; suffix && !lookup->found && tries < MAX_SUFFIXES; tries++) {
        for (size_t i = 0; i < count; i++)
            try_path(lookup,
                     *folders[i] ? path_join(folders[i], suffix) : format_text("%s", suffix));
        suffix = strchr(suffix, '/');
        suffix = suffix ? suffix + strspn(suffix, "/") : NULL;
    }
}

/* Counts the components that two paths have in common at their ends. */
static size_t count_common_tail(const char *a, const char *b)
{
    size_t count = 0;
    for (const char *x = a + strlen(a), *y = b + strlen(b); x > a && y > b && *--x == *--y;)
        count += *x == '/' || (y == b && x > a && x[-1] == '/');
    return count;
}

/* Searches the folders recursively for the file of that name whose path ends most like the recorded
 * one. If two files tie, neither is chosen, because it could be the wrong one. */
static void try_subfolders(struct lookup *lookup, const char *recorded, const text_list *folders)
{
    path_list entries = {0};
    array_each (folder, folders)
        array_push(&entries, format_text("%s", *folder));
    const char *best = NULL;
    size_t best_count = 0;
    for (size_t at = 0; at < entries.count && at < MAX_FOLDER_ENTRIES; at++) {
        const char *path = entries.items[at];
        size_t count = 1 + count_common_tail(path, recorded);
        if (path_is_directory(path)) {
            path_list_matching(&entries, path, "[!.]*");
        } else if (strcmp(path_basename(path), path_basename(recorded)) == 0 &&
                   count >= best_count && !(best && path_is_same_file(best, path))) {
            best = count > best_count ? path : NULL;
            best_count = count;
        }
    }
    if (best)
        try_path(lookup, format_text("%s", best));
    string_list_free(&entries);
}

char *source_search(const struct profile *profile, const char *recorded,
                    const struct source_hints *hints, path_list *tried)
{
    struct lookup lookup = {NULL, tried};
    const char *path = recorded;
    scan_literal(&path, "./");
    const char *relative = path + strspn(path, "/");
    char *copies_folder = path_join(profile->directory, "src");
    try_path(&lookup, path_join(profile->directory, relative));
    try_path(&lookup, path_join(copies_folder, relative));
    try_path(&lookup, format_text("%s", path));
    free(copies_folder);
    array_each (map, &hints->maps)
        try_map(&lookup, recorded, *map);

    try_suffixes(&lookup, relative, hints->folders.items, hints->folders.count);
    try_suffixes(&lookup, relative, (const char *const[]){profile->directory, ""}, 2);
    /* The source may be one of the profile's input files: GPGPU-Sim's _1.ptx is the file
     * _cuobjdump_1.ptx. */
    array_each (file, &profile->files)
        if (ends_with(*file, path_basename(recorded)))
            try_path(&lookup, format_text("%s", *file));
    if (!lookup.found)
        try_subfolders(&lookup, recorded, &hints->folders);
    return lookup.found;
}
