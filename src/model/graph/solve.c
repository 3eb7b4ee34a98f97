#include "model/graph/solve.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/index.h"
#include "base/memory.h"
#include "model/graph/components.h"
#include "model/graph/graph.h"
#include "model/graph/solve_threads.h"
#include "model/graph/solve_values.h"
#include "model/profile.h"

#include <stdlib.h>
#include <string.h>

/* The name that sorts first among these nodes. */
static name_id first_sorted_name(const struct profile *profile, struct ids nodes)
{
    name_id first = NO_NAME;
    for (uint32_t i = 0; i < nodes.count; i++) {
        name_id name =
            profile->procedures.items[profile->graph.nodes.items[nodes.at[i]].procedure].name;
        if (!i || strcmp(profile_text(profile, name), profile_text(profile, first)) < 0)
            first = name;
    }
    return first;
}

/* Makes a node for each cycle, and lists the components with callees before their callers. A
 * component is listed as its cycle's node, or as its only node. */
static id_list collapse_cycles(struct profile *profile)
{
    struct graph *graph = &profile->graph;
    buckets_free(&graph->arcs_out);
    graph->arcs_out = buckets_by(&graph->arcs, caller, graph->nodes.count);
    struct components found = components_find(graph);
    id_list components = {0};
    unsigned cycles = 0;
    for (size_t first = 0, end = 0, count = graph->nodes.count; first < count; first = end) {
        /* This node stands for the component. For a cycle, a new node takes its place. */
        uint32_t component = found.order[first];
        while (end < count && found.component[found.order[end]] == found.component[component])
            end++;
        if (end - first > 1) {
            /* The variant keeps the cycle apart from a procedure that has the same name. */
            struct procedure cycle = {.name =
                                          profile_intern_printf(profile, "<cycle %u>", ++cycles),
                                      .variant = UINT64_MAX};
            component = graph_intern_node(profile, profile_intern_procedure(profile, cycle), 0);
            graph->nodes.items[component].kind = KIND_CYCLE;
            map_put(&graph->cycle_names, component,
                    first_sorted_name(profile,
                                      (struct ids){found.order + first, (uint32_t)(end - first)}));
            for (size_t at = first; at < end; at++)
                graph->nodes.items[found.order[at]].component = component;
        }
        array_push(&components, component);
    }
    components_free(&found);
    graph_build_adjacency(graph);
    return components;
}

/* Returns a new array that tells for each component whether several procedures call into it. */
static bool *find_shared_components(const struct graph *graph)
{
    bool *shared = allocate(graph->nodes.count, sizeof *shared);
    uint32_t *caller_plus_one = allocate(graph->nodes.count, sizeof *caller_plus_one);
    array_each (arc, &graph->arcs) {
        uint32_t component = graph->nodes.items[arc->callee].component;
        if (graph_arc_is_recursive(graph, arc))
            continue;
        shared[component] |=
            caller_plus_one[component] && caller_plus_one[component] != arc->caller + 1;
        caller_plus_one[component] = arc->caller + 1;
    }
    free(caller_plus_one);
    return shared;
}

/* A cost that was divided among callers is an estimate, and so is every sum that includes it. The
 * inclusive cost of a cycle's member is an estimate too, and that of a recursive arc is unknown. */
static void mark_estimates(struct graph *graph, const id_list *components, enum arc_costs costs)
{
    bool *shared = costs == ARCS_SHARE_BY_CALLS ? find_shared_components(graph) : NULL;
    struct node *nodes = graph->nodes.items;
    array_each (component, components) {
        struct ids members = buckets_get(&graph->members, *component);
        for (uint32_t m = 0; m < members.count; m++) {
            nodes[members.at[m]].estimated |= members.at[m] != *component;
            struct ids arcs = buckets_get(&graph->arcs_out, members.at[m]);
            for (uint32_t a = 0; a < arcs.count; a++) {
                struct arc *arc = &graph->arcs.items[arcs.at[a]];
                const struct node *callee = &nodes[nodes[arc->callee].component];
                if (callee->component == *component) {
                    arc->cost = ARC_UNKNOWN;
                } else if (shared && (shared[callee->component] || callee->estimated)) {
                    arc->cost = ARC_ESTIMATED;
                    nodes[*component].estimated = true;
                }
            }
        }
    }
    free(shared);
}

void graph_solve(struct profile *profile, enum arc_costs costs)
{
    if (!profile_is_ok(profile))
        return;
    struct progress_meter *meter = &profile->meter;
    meter->phase = "solving";
    meter->fraction = -1;
    id_list components = collapse_cycles(profile);
    if (meter_report(meter))
        mark_estimates(&profile->graph, &components, costs);
    if (meter_report(meter))
        solve_values(profile, &profile->graph, &components, costs, &profile->values, meter);
    if (profile->threads.reader)
        solve_threads(profile, &components, costs);
    profile->graph.solved = true;
    array_free(&components);
}
