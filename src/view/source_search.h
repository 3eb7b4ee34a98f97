/* Where a source file is on this machine. */
#pragma once

#include "base/path.h"
#include "model/profile.h"

struct source_hints {
    text_list maps; /* OLD=NEW */
    text_list folders;
};

/* A new string, or NULL. Adds the places where it is not to `tried`. */
char *source_search(const struct profile *profile, const char *recorded,
                    const struct source_hints *hints, path_list *tried);
