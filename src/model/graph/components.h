/* The strongly connected components of a graph that has its arcs_out, found without C recursion. */
#pragma once

#include "model/graph/graph.h"

struct components {
    /* Every node, callees before their callers; a component's nodes lie together. */
    uint32_t *order;
    uint32_t *component; /* by node */
};

struct components components_find(const struct graph *graph);
void components_free(struct components *components);
