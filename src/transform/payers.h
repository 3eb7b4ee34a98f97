/* For each hidden node of a call graph, the visible calls that pay for it, and in what fractions.
 */
#pragma once

#include "base/array.h"
#include "model/components.h"
#include "model/profile.h"

struct payer {
    uint32_t arc; /* from a visible node to a hidden one; NO_ID if the hidden node is a root */
    double fraction;
};

struct payer_range {
    size_t first, count;
};

struct payers {
    const struct graph *graph;
    const bool *hidden; /* by node */
    struct components components;

    /* The outcome of payers_find. */
    struct payer_range *ranges; /* by node; the fractions of a range add up to 1 */
    ARRAY(struct payer) all;

    const struct values *values;
    uint32_t column, less;
    double *sums; /* by arc, and one more for the top */
    id_list touched;
};

struct payers payers_for(const struct graph *graph, const bool *hidden);
/* Weighs the arcs by one column of these values, less another unless that is NO_ID. */
void payers_find(struct payers *payers, const struct values *values, uint32_t column,
                 uint32_t less);
void payers_free(struct payers *payers);
