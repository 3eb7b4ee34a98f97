/* For each hidden node of a call graph, the visible calls that pay for it, and in what fractions.
 *
 * In a dense graph every caller above the hidden nodes would get an arc to every callee below.
 * There a node with many payers is a junction: to the nodes below it, it counts as visible. */
#pragma once

#include "base/array.h"
#include "base/progress.h"
#include "model/graph/components.h"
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
    bool *hidden; /* by node; a junction is not */
    struct progress_meter *meter;
    bool *is_junction;
    struct components components;

    /* The outcome of payers_find. */
    struct payer_range *ranges;          /* by node; the fractions of a range add up to 1 */
    struct payer_range *junction_ranges; /* by node: those of junctions, which have none above */
    ARRAY(struct payer) all;

    const struct values *values;
    uint32_t column, less;
    double *sums; /* by arc, and one more for the top */
    id_list touched;
    size_t rerouted, most_rerouted; /* calls */
    bool makes_junctions;
};

struct payers payers_for(const struct graph *graph, bool *hidden, struct progress_meter *meter);
/* Picks the junctions, if the graph needs any. They are the same for all values. */
void payers_plan(struct payers *payers, const struct values *values, uint32_t threads);
/* Weighs the arcs by one column of these values, less another unless that is NO_ID. A failure is
 * left in the meter's error. */
bool payers_find(struct payers *payers, const struct values *values, uint32_t column,
                 uint32_t less);
void payers_free(struct payers *payers);
