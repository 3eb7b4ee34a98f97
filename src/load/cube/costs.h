/* An open report, and the costs of its scopes: summed when it is loaded, and read from the file
 * again for single locations. */
#pragma once

#include "base/array.h"
#include "base/buckets.h"
#include "base/progress.h"
#include "base/watch.h"
#include "load/cube/anchor.h"
#include "load/cube/matrix.h"

struct measure {
    struct matrix matrix;
    enum side stored; /* which also decides how the call nodes are numbered */
    uint32_t metric;  /* the profile's, or NO_ID for the visits */
};

struct cube {
    struct profile *profile;
    struct archive archive;
    bool is_mapped; /* or else its bytes are a copy */
    struct watch watch;
    struct anchor anchor; /* its locations are in the order of the threads */
    ARRAY(struct measure) measures;

    /* Siblings that differ only in a parameter are one scope. */
    id_list scopes; /* by call node */
    struct buckets nodes_of_scope;
    uint32_t *inclusive_positions; /* by call node */
    unsigned char *spare_row;
};

/* Gives the profile its tree and the sums of all locations. */
bool cube_read_sums(struct cube *cube, const struct progress *progress, struct error *error);

/* Its state is the cube, which it frees. */
extern const struct thread_reader cube_thread_reader;
void cube_free(struct cube *cube);
