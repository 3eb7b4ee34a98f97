/* File names and directory listings. */
#pragma once

#include "base/array.h"

#include <stdbool.h>

typedef string_list path_list;

const char *path_basename(const char *path);
/* Judges by the name alone: libm.so, libm.so.6 and "libm.so (deleted)", but not heat.solver. */
bool path_is_shared_library(const char *path);

/* Both return a new string. path_join drops the directory if it is "." or the name is absolute. */
char *path_directory(const char *path);
char *path_join(const char *directory, const char *name);

/* Both follow symbolic links. */
bool path_is_directory(const char *path);
bool path_is_regular(const char *path);
/* Whether both paths exist and lead to one file, even through links. */
bool path_is_same_file(const char *a, const char *b);

struct path_totals {
    uint64_t bytes;
    int64_t last_write; /* in seconds since 1970 */
};

/* Adds a file's size, and keeps the latest modification time. A missing file adds nothing. */
void path_add_to_totals(struct path_totals *totals, const char *path);

/* Sorts into natural order, in which "rank2" comes before "rank10". path_list_has requires it. */
void path_list_sort(path_list *list);
bool path_list_has(const path_list *sorted, const char *path);

/* Reads a number from each path, where the paths start to differ, and returns the numbers in
 * ascending order: 2 and 10 for "rank10.out" and "rank2.out". The result is empty if some path has
 * no number there. There must be at least one path. */
id_list path_varying_numbers(const text_list *paths);
