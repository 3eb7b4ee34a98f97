/* Lists the profiles in a folder that is not itself a profile. */
#pragma once

#include "base/array.h"
#include "base/path.h"
#include "load/load.h"

struct catalog_entry {
    char *path;
    const char *format;
    struct path_totals totals; /* the total size of its files, and their last change */
};

typedef ARRAY(struct catalog_entry) catalog;

/* Returns the directory's files and subfolders that are profiles, in natural order. Hidden entries
 * are skipped, and in a huge directory only the first entries are tried. The list is empty if the
 * path is not a directory, or if it opens as a profile itself. */
catalog catalog_list(const char *directory, const struct load_options *options);
void catalog_free(catalog *entries);
