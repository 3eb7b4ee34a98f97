/* When a node of a call graph is hidden, its cost moves to the visible calls that lead to it. Those
 * calls are its *payers*, and each pays a fraction.
 *
 * In a dense graph, every caller above the hidden nodes would get an arc to every callee below
 * them. To avoid that, a hidden node with many payers stays as a *junction*, which counts as
 * visible for the nodes below it. */
#pragma once

#include "base/array.h"
#include "base/progress.h"
#include "model/graph/components.h"
#include "model/profile.h"

struct payer {
    uint32_t arc;    /* from a visible node to a hidden one; NO_ID if the hidden node is a root */
    double fraction; /* of the hidden node's cost */
};

struct payer_range {
    size_t first, count;
};

struct payers {
    const struct graph *graph;
    bool *hidden; /* by node; false for a junction */
    struct progress_meter *meter;
    bool *is_junction; /* by node */
    struct components components;

    /* The outcome of payers_find. Each range is a part of `all`, and its fractions add up to 1. */
    struct payer_range *ranges;          /* by node: its payers, or none if it is visible */
    struct payer_range *junction_ranges; /* by node: the payers of a junction */
    ARRAY(struct payer) all;

    /* The state of a search. */
    const struct values *values;
    uint32_t column, minus_column; /* see payers_find */
    double *sums;                  /* scratch weights: one for each arc, and one for being a root */
    id_list touched;               /* the positions in `sums` that are not zero */
    size_t rerouted, max_rerouted; /* the number of new arcs so far, and its limit */
    bool makes_junctions;          /* true only during the search that chooses them */
};

/* `hidden` is borrowed, and payers_choose_junctions clears its entries for the junctions. */
struct payers payers_for(const struct graph *graph, bool *hidden, struct progress_meter *meter);
/* Chooses the junctions, if the graph needs any. The choice holds for all columns and threads.
 * `threads` is the number of threads; with many, junctions are made sooner. */
void payers_choose_junctions(struct payers *payers, const struct values *values, uint32_t threads);
/* Finds the payers of every hidden node. An arc's weight is its value in `column`, minus its value
 * in `minus_column` unless that is NO_ID. A failure is left in the meter's error. */
bool payers_find(struct payers *payers, const struct values *values, uint32_t column,
                 uint32_t minus_column);
void payers_free(struct payers *payers);
