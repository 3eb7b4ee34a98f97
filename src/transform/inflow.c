#include "transform/inflow.h"

#include "base/array.h"
#include "base/buckets.h"
#include "model/values.h"

#include <math.h>

struct inflow inflow_for(const struct graph *graph)
{
    return (struct inflow){graph, components_find(graph), .nodes_left = graph->nodes.count};
}

void inflow_free(struct inflow *inflow)
{
    components_free(&inflow->components);
    array_free(&inflow->arcs);
}

bool inflow_next(struct inflow *inflow)
{
    const struct graph *graph = inflow->graph;
    const uint32_t *order = inflow->components.order;
    /* Skip the nodes that stand for whole cycles, since they only repeat their members' costs. */
    while (inflow->nodes_left &&
           graph->nodes.items[order[inflow->nodes_left - 1]].kind == KIND_CYCLE)
        inflow->nodes_left--;
    size_t end = inflow->nodes_left;
    if (!end) {
        inflow->nodes_left = graph->nodes.count;
        return false;
    }
    const uint32_t *component = inflow->components.component;
    while (inflow->nodes_left &&
           component[order[inflow->nodes_left - 1]] == component[order[end - 1]])
        inflow->nodes_left--;
    inflow->members =
        (struct ids){order + inflow->nodes_left, (uint32_t)(end - inflow->nodes_left)};
    inflow->arcs.count = 0;
    for (uint32_t m = 0; m < inflow->members.count; m++) {
        struct ids arcs = buckets_get(&graph->arcs_in, inflow->members.at[m]);
        for (uint32_t a = 0; a < arcs.count; a++)
            if (!inflow_arc_is_inner(inflow, &graph->arcs.items[arcs.at[a]]))
                array_push(&inflow->arcs, arcs.at[a]);
    }
    return true;
}

double inflow_root_cost(const struct inflow *inflow, const struct values *values, size_t metric)
{
    const struct graph *graph = inflow->graph;
    uint32_t inclusive = column_index(metric, INCLUSIVE);
    double total = 0;
    for (uint32_t m = 0; m < inflow->members.count; m++) {
        total += values_get(values, graph->nodes.items[inflow->members.at[m]].slot,
                            column_index(metric, EXCLUSIVE));
        struct ids arcs = buckets_get(&graph->arcs_out, inflow->members.at[m]);
        for (uint32_t a = 0; a < arcs.count; a++)
            if (!inflow_arc_is_inner(inflow, &graph->arcs.items[arcs.at[a]]))
                total += values_get(values, graph->arcs.items[arcs.at[a]].slot, inclusive);
    }
    double rest = total;
    array_each (arc, &inflow->arcs)
        rest -= values_get(values, graph->arcs.items[*arc].slot, inclusive);
    const double rounding = 1e-9;
    return rest > rounding * fabs(total) ? rest : 0;
}
