/* Finds the strongly connected components of a graph, without recursion. The graph's `arcs_out`
 * must be set. */
#pragma once

#include "model/graph/graph.h"

struct components {
    /* Every node, callees before their callers; a component's nodes are adjacent. */
    uint32_t *order;
    uint32_t *component; /* by node: the number of its component, counted from 0 in `order` */
};

struct components components_find(const struct graph *graph);
void components_free(struct components *components);
