/* Reads the costs in a CUBE report. Their sums over all locations (threads) are read at loading.
 * The report stays open, so that the costs of a single location can be read on demand. */
#pragma once

#include "base/array.h"
#include "base/buckets.h"
#include "base/progress.h"
#include "base/watch.h"
#include "load/cube/anchor.h"
#include "load/cube/matrix.h"

/* The values that the report stores for one metric. */
struct measure {
    struct matrix matrix;
    enum side stored_side; /* the side that the file stores; it also decides the order of rows */
    uint32_t metric;       /* the profile's metric, or NO_ID for visits, which become calls */
};

typedef ARRAY(struct measure) measure_list;

struct cube {
    struct profile *profile;
    struct archive archive;
    bool is_mapped; /* if false, the archive's bytes are a copy in memory */
    struct watch watch;
    struct anchor anchor; /* its locations are in the order of the threads */
    measure_list measures;

    /* Score-P makes a call node for each value of a recorded parameter, and such nodes share one
     * scope. */
    id_list scopes;                /* by call node: its scope in the profile's tree */
    struct buckets nodes_of_scope; /* by scope: its call nodes */
    uint32_t *inclusive_positions; /* by call node: its position in an inclusive matrix */
    unsigned char *row_buffer;     /* room to decompress one row */

    /* A copy of `measures`, with the compressed ones unpacked for a range of threads. */
    measure_list unpacked;
    uint32_t first_unpacked, end_unpacked; /* that range */
};

/* Gives the profile its tree and the sums of all locations. */
bool cube_read_sums(struct cube *cube, const struct progress *progress, struct error *error);

/* Makes the profile read its threads from the cube. The profile then owns the cube. */
void cube_attach_threads(struct cube *cube);
void cube_free(struct cube *cube);
