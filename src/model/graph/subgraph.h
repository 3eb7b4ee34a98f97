/* Solves one thread in a subgraph of only the nodes and arcs in which it has a cost. Solving each
 * of many small threads in the whole graph would take quadratic time. */
#pragma once

#include "base/array.h"
#include "model/graph/solve.h"
#include "model/profile.h"
#include "model/threads/cell_block.h"

/* The node or arc that a slot belongs to. OWNED_BY_OTHER is the total, a line or an instruction. */
struct slot_owner {
    enum { OWNED_BY_OTHER, OWNED_BY_NODE, OWNED_BY_ARC } kind;
    uint32_t id; /* its position in graph.nodes or graph.arcs */
};

/* The lookup tables that all subgraphs of one graph share. */
struct subgraph_maker {
    const struct graph *full_graph;
    const id_list *components;
    struct slot_owner *owners; /* by slot */
    uint32_t *positions;       /* by node, if it is in `components`: its position there */
    /* By node: one more than its position in the current subgraph, or 0. */
    uint32_t *copies_plus_one;
};

struct subgraph {
    struct graph graph;
    struct values values;
    /* By slot and by node of the subgraph: the corresponding number in the full graph. */
    id_list original_slots, original_nodes;
};

/* `components` is as for solve_values. It and `graph` must outlive the maker. */
struct subgraph_maker subgraph_maker_new(const struct graph *graph, const id_list *components);
void subgraph_maker_free(struct subgraph_maker *maker);

/* Returns the solved subgraph of one thread's `cells`, which must be sorted by slot. Free each
 * subgraph before making the next. */
struct subgraph subgraph_solve(struct subgraph_maker *maker, const struct profile *profile,
                               const thread_cell_list *cells, enum arc_costs costs);
void subgraph_free(struct subgraph_maker *maker, struct subgraph *subgraph);
