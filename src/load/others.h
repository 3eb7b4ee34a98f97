/* A directory opens as one profile. This warns of other profiles in that directory, so that nobody
 * mistakes an old run for the new one. */
#pragma once

#include "load/loader.h"

/* Warns of at most one profile of each format. `opened` lists the files that were loaded, in
 * natural order. Returns false if the user stopped the search. */
bool warn_of_other_profiles(const struct load *load, const char *directory,
                            const path_list *opened);
