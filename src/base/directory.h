/* A directory that is read once, and then searched for many patterns. Looking for every format
 * takes nearly a hundred patterns, and a job's directory may hold thousands of files. */
#pragma once

#include "base/path.h"

struct directory {
    const char *path;
    string_list names;
};

/* `path` must outlive the result. A directory that cannot be read has no names. */
struct directory directory_read(const char *path);
void directory_free(struct directory *directory);

/* Appends the paths of the entries that match a shell pattern, and returns their number. They are
 * in natural order, in which "rank2" comes before "rank10". */
size_t directory_list_matching(path_list *list, const struct directory *directory,
                               const char *pattern);
/* The same for a directory that is searched only once. */
size_t path_list_matching(path_list *list, const char *directory, const char *pattern);
