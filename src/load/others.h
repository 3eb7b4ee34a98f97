/* A directory opens as one profile. This warns of any others in it, so that nobody mistakes an old
 * run for the new one. */
#pragma once

#include "load/loader.h"

/* `opened` lists the files that were loaded, in natural order. */
bool warn_of_other_profiles(const struct load *load, const char *directory,
                            const path_list *opened);
