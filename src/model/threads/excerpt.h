/* One thread, solved in a graph of only the nodes and arcs that it has cells for. In the whole
 * graph, many small threads would take quadratic time. */
#pragma once

#include "base/array.h"
#include "model/graph/solve.h"
#include "model/profile.h"
#include "model/threads/band.h"

struct owner {
    enum { OWNED_BY_OTHER, OWNED_BY_NODE, OWNED_BY_ARC } kind;
    uint32_t id;
};

struct splitter {
    const struct graph *whole;
    const id_list *components;
    struct owner *owners;      /* by slot */
    uint32_t *turns;           /* by component: its position in `components` */
    uint32_t *copies_plus_one; /* by node: its position in the excerpt at hand */
};

struct excerpt {
    struct graph graph;
    struct values values;
    id_list whole_slots, whole_nodes; /* by its own */
};

/* The components come callees first. */
struct splitter splitter_for(const struct graph *whole, const id_list *components);
void splitter_free(struct splitter *splitter);

/* The cells are in the order of their slots. Free one excerpt before making the next. */
struct excerpt excerpt_solve(struct splitter *splitter, const struct profile *profile,
                             const loose_cell_list *cells, enum arc_costs costs);
void excerpt_free(struct splitter *splitter, struct excerpt *excerpt);
