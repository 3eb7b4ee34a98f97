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

typedef ARRAY(struct measure) measure_list;

struct cube {
    struct profile *profile;
    struct archive archive;
    bool is_mapped; /* or else its bytes are a copy */
    struct watch watch;
    struct anchor anchor; /* its locations are in the order of the threads */
    measure_list measures;

    /* Siblings that differ only in a parameter are one scope. */
    id_list scopes; /* by call node */
    struct buckets nodes_of_scope;
    uint32_t *inclusive_positions; /* by call node */
    unsigned char *spare_row;

    /* The same measures, with the compressed ones unpacked for some neighbouring threads. */
    measure_list unpacked;
    uint32_t first_unpacked, end_unpacked;
};

/* Gives the profile its tree and the sums of all locations. */
bool cube_read_sums(struct cube *cube, const struct progress *progress, struct error *error);

/* The profile's threads are read from the cube from now on, and own it. */
void cube_give_threads(struct cube *cube);
void cube_free(struct cube *cube);
