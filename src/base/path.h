/* File names and directory listings. */
#pragma once

#include "base/array.h"

#include <stdbool.h>

typedef ARRAY(char *) path_list;

const char *path_base(const char *path);

/* New strings, for the caller to free. An absolute name stays as it is. */
char *path_directory(const char *path);
char *path_join(const char *directory, const char *name);

/* Both follow symbolic links. */
bool path_is_directory(const char *path);
bool path_is_regular(const char *path);

struct path_totals {
    uint64_t bytes;
    int64_t last_write; /* in seconds since 1970 */
};

/* One that is not there adds nothing. */
void path_add_to_totals(struct path_totals *totals, const char *path);

/* Appends the entries whose name fits a shell pattern, in natural order, and counts them. */
size_t path_list_matching(path_list *list, const char *directory, const char *pattern);
void path_list_sort(path_list *list);
void path_list_free(path_list *list);
bool path_list_has(const path_list *sorted, const char *path);

/* The numbers at the place where the paths first differ, ascending; none if a path lacks one. */
id_list path_numbers(const text_list *paths);
