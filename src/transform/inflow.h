/* Walks a call graph from its roots down, one strongly connected component at a time, and lists the
 * arcs into each. */
#pragma once

#include "model/graph/components.h"
#include "model/profile.h"

struct inflow {
    const struct graph *graph;
    struct components components;
    size_t nodes_left; /* the number of nodes that are still to be visited */

    /* Set by inflow_next. */
    struct ids members; /* the nodes of the current component */
    id_list arcs;       /* the arcs from other components into this one */
};

struct inflow inflow_for(const struct graph *graph);
void inflow_free(struct inflow *inflow);

/* Moves to the next component; callers come before their callees. After the last component, returns
 * false and rewinds to the start. */
bool inflow_next(struct inflow *inflow);

static inline bool inflow_arc_is_inner(const struct inflow *inflow, const struct arc *arc)
{
    return inflow->components.component[arc->caller] == inflow->components.component[arc->callee];
}

/* Returns the part of the component's cost that comes through no incoming arc, which is its cost as
 * a root. */
double inflow_root_cost(const struct inflow *inflow, const struct values *values, size_t metric);
