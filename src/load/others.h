/* A folder opens as one profile. Whatever else lies in it is named, so that nobody takes an old run
 * for the new one. */
#pragma once

#include "load/loader.h"

/* `opened` is in natural order. */
bool warn_of_other_profiles(const struct load *load, const char *directory,
                            const path_list *opened);
