/* The profiles that lie in a folder which is no profile itself. */
#pragma once

#include "base/array.h"
#include "base/path.h"
#include "load/load.h"

struct catalog_entry {
    char *path;
    const char *format;
    struct path_totals totals; /* of its files */
};

typedef ARRAY(struct catalog_entry) catalog;

/* Its files and subfolders that are profiles, in natural order. It is empty for a path that is no
 * folder, or that opens as a profile. */
catalog catalog_of(const char *directory, const struct load_options *options);
void catalog_free(catalog *entries);
