/* GPGPU-Sim's statistics refer to lines of PTX (GPU assembly), but not always by a real file name.
 * This finds the PTX file that fits them. */
#pragma once

#include "base/array.h"
#include "load/gpgpu/ptx.h"
#include "load/gpgpu/statistics.h"

struct candidate {
    const char *path;
    struct ptx ptx;
    bool used; /* some search has chosen it */
};

/* The PTX files read so far, each only once. Set `load` and leave the rest zero. */
struct candidates {
    struct load *load;
    ARRAY(struct candidate) files; /* those from the command line come first */
    size_t given_count;            /* how many are from the command line */
    struct map by_path;            /* from a path's name_id to an index in `files` */
    path_list dumps;               /* the _cuobjdump_*.ptx files in `directory` */
    const char *directory;
};

/* Adds a file from the command line. Call this for all of them before any search. */
bool candidates_add_given(struct candidates *candidates, struct input *input);

/* Sets the directory of the statistics file, in which the next searches look. */
void candidates_set_directory(struct candidates *candidates, const char *directory);

/* Returns the first file that has an instruction on the line of every row, or NULL. The rows must
 * share one PTX name. The files from the command line are tried before those in the directory. The
 * result is valid until the next search. */
const struct candidate *candidates_find(struct candidates *candidates,
                                        const struct statistics_row *rows, size_t count);

/* If no search chose a file from the command line, warns of each of those files. */
void candidates_warn_of_unused(const struct candidates *candidates);
void candidates_free(struct candidates *candidates);
