/* From the paths on a command line to a profile, whatever their format. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"
#include "symbols/symbol_cache.h"

struct load_options {
    const char *symbols; /* the path of a listing that names addresses, or NULL */
    const char *root;    /* a folder under which to look for the binaries that it names, or NULL */
    unsigned jobs;       /* the most threads to read with; 0 picks a number */
    size_t piece_bytes;  /* how much of a file a thread takes at a time; 0 picks a size */
    bool skips_times;    /* where keeping them is optional: they take memory for each record */
    bool skips_lines; /* nothing will show source positions, so those that are dear stay unread */
    const struct progress *progress;
    struct symbol_cache *cache; /* shared by the loads of several runs, or NULL */
    /* What the same files held before they grew, or NULL. Its names and procedures keep their
     * numbers. The new profile borrows its names until profile_replace. */
    const struct profile *earlier;
};

/* Each path is a file, a directory or "-". NULL on failure. */
struct profile *load_profile(const char *const *paths, size_t count,
                             const struct load_options *options, struct error *error);
