#include "study/shapes/graph_matches.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/memory.h"
#include "match/matcher.h"
#include "model/graph/components.h"
#include "model/graph/graph.h"
#include "model/values.h"

#include <math.h>
#include <stdlib.h>

/* Marks the nodes from which a match can be reached, starting at the matches. */
struct flood_fill {
    uint32_t *reaches; /* by node: true or false */
    id_list pending;
};

static void mark_node(struct flood_fill *flood, uint32_t node)
{
    if (!flood->reaches[node])
        array_push(&flood->pending, node);
    flood->reaches[node] = true;
}

/* Marks the nodes whose rows have this node as a child, in the view that `direction` stands for. */
static void mark_parents(struct flood_fill *flood, const struct graph *graph, uint32_t node,
                         enum direction direction)
{
    /* The tree view shows a cycle as one row. Its members are that row's children, and the calls
     * into any member lead to that row. */
    bool merges_cycles = direction == INTO_CONTEXTS && graph->solved;
    if (merges_cycles && graph_in_cycle(graph, node)) {
        mark_node(flood, graph->nodes.items[node].component);
        return;
    }
    struct ids nodes = merges_cycles ? buckets_get(&graph->members, node) : (struct ids){&node, 1};
    for (uint32_t e = 0; e < nodes.count; e++) {
        struct ids arcs =
            buckets_get(direction == TO_CALLERS ? &graph->arcs_out : &graph->arcs_in, nodes.at[e]);
        for (uint32_t a = 0; a < arcs.count; a++) {
            const struct arc *arc = &graph->arcs.items[arcs.at[a]];
            if (!merges_cycles || !graph_arc_is_recursive(graph, arc))
                mark_node(flood, direction == TO_CALLERS ? arc->callee : arc->caller);
        }
    }
}

static uint32_t *mark_nodes_above_matches(struct matcher *matcher, enum direction direction)
{
    const struct graph *graph = &matcher->profile->graph;
    struct flood_fill flood = {.reaches = allocate(graph->nodes.count, sizeof *flood.reaches)};
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        if (matcher_procedure(matcher, graph->nodes.items[node].procedure))
            array_push(&flood.pending, node);
    while (flood.pending.count)
        mark_parents(&flood, graph, array_pop(&flood.pending), direction);
    array_free(&flood.pending);
    return flood.reaches;
}

bool graph_reaches_match(struct matcher *matcher, uint32_t node, enum direction direction)
{
    if (!matcher->matches_below[direction])
        matcher->matches_below[direction] = mark_nodes_above_matches(matcher, direction);
    return matcher->matches_below[direction][node];
}

/* Estimates the cost in or below the matches, which is called covered. Callees are visited first.
 * An arc into a component is covered in the same proportion as that component's cost, and so is
 * the component's cost as a root. The result is the sum over the roots. */
struct matched_cost graph_cost_of_matches(const struct match_query *query)
{
    struct matched_cost matched = {0};
    const struct graph *graph = &query->run->profile->graph;
    const struct values *values = query->run->values;
    struct components components = components_find(graph);
    double *covered = allocate(graph->nodes.count, sizeof *covered);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        uint32_t at = components.order[i];
        const struct node *node = &graph->nodes.items[at];
        bool matches =
            node->kind != KIND_CYCLE && matcher_procedure(query->matcher, node->procedure);
        if (matches) {
            covered[node->component] += values_get(
                values, node->component == at ? node->slot : node_root_slot(node), query->column);
            matched.estimated |= node->estimated;
        }
        struct ids arcs = matches ? (struct ids){0} : buckets_get(&graph->arcs_out, at);
        for (uint32_t a = 0; a < arcs.count; a++) {
            const struct arc *arc = &graph->arcs.items[arcs.at[a]];
            uint32_t component = graph->nodes.items[arc->callee].component;
            double total = values_get(values, graph->nodes.items[component].slot, query->column);
            if (component != node->component && total > 0)
                covered[node->component] += values_get(values, arc->slot, query->column) *
                                            fmin(1, covered[component] / total);
        }
    }
    for (uint32_t at = 0; at < graph->nodes.count; at++) {
        const struct node *node = &graph->nodes.items[at];
        double total = values_get(values, node->slot, query->column);
        if (node->component == at && total > 0)
            matched.cost += values_get(values, node_root_slot(node), query->column) *
                            fmin(1, covered[at] / total);
    }
    free(covered);
    components_free(&components);
    return matched;
}
