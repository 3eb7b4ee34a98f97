/* The search for the PTX file that a run's statistics speak of. */
#pragma once

#include "base/array.h"
#include "load/gpgpu/ptx.h"
#include "load/gpgpu/statistics.h"

struct candidate {
    const char *path;
    struct ptx ptx;
    bool used;
};

/* The PTX files read so far, each only once. Set `load` and leave the rest zero. */
struct candidates {
    struct load *load;
    ARRAY(struct candidate) files; /* first those from the command line */
    size_t given_count;
    struct map by_path;
    path_list dumps; /* the _cuobjdump_*.ptx of one directory */
    const char *directory;
};

/* A file from the command line. All of them come before any search. */
bool candidates_give(struct candidates *candidates, struct input *input);

/* Where the statistics lie whose rows are searched for next. */
void candidates_look_in(struct candidates *candidates, const char *directory);

/* The first file in which all these rows, of one PTX name, are instruction lines; or NULL.
 * It is valid until the next search. */
const struct candidate *candidates_find(struct candidates *candidates,
                                        const struct statistics_row *rows, size_t count);

void candidates_warn_of_unused(const struct candidates *candidates);
void candidates_free(struct candidates *candidates);
