/* Loads the paths on a command line as one profile, whatever their format. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"
#include "symbols/symbol_cache.h"

struct load_options {
    const char *symbols; /* the path of a symbol table, such as nm prints; or NULL */
    const char *root;    /* a directory under which to look for the profile's binaries, or NULL */
    unsigned jobs;       /* the most threads to read with; 0 picks a number */
    size_t piece_bytes;  /* how much HPCToolkit XML a thread parses at a time; 0 picks a size */
    bool skips_times;    /* timestamps are not needed, so loaders may drop them to save memory */
    /* Source lines and instructions will not be shown, so loaders may skip them to save time. */
    bool skips_lines;
    const struct progress *progress;
    struct symbol_cache *cache; /* shared by the loads of several runs, or NULL */
    /* The previous load of files that are still growing, or NULL. Names and procedures keep the
     * numbers that they had there. The new profile borrows the names until profile_replace. */
    const struct profile *previous_load;
};

/* Each path is a file, a directory or "-". NULL on failure. */
struct profile *load_profile(const char *const *paths, size_t count,
                             const struct load_options *options, struct error *error);
