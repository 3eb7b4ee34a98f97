/* Finds a source file on this machine. */
#pragma once

#include "base/path.h"
#include "model/profile.h"

struct source_hints {
    text_list maps;    /* from --source-map, each as OLD=NEW */
    text_list folders; /* from --source-dir */
};

/* Returns the path as a new string, or NULL. Adds the paths that failed to `tried`. */
char *source_search(const struct profile *profile, const char *recorded,
                    const struct source_hints *hints, path_list *tried);
