#include "model/solve.h"

#include "model/components.h"
#include "model/profile.h"
#include "model/solve_threads.h"
#include "model/solve_values.h"

/* Makes a node for each cycle, and lists the units with callees before their callers. */
static id_list collapse_cycles(struct profile *profile)
{
    struct graph *graph = &profile->graph;
    buckets_free(&graph->arcs_out);
    graph->arcs_out = buckets_by(&graph->arcs, caller, graph->nodes.count);
    struct components found = components_find(graph);
    id_list units = {0};
    unsigned cycles = 0;
    for (size_t first = 0, end = 0, count = graph->nodes.count; first < count; first = end) {
        uint32_t unit = found.order[first];
        while (end < count && found.component[found.order[end]] == found.component[unit])
            end++;
        if (end - first > 1) {
            struct procedure cycle = {.name = profile_format(profile, "<cycle %u>", ++cycles),
                                      .variant = UINT64_MAX};
            unit = graph_node(profile, profile_procedure(profile, cycle), 0);
            graph->nodes.items[unit].kind = KIND_CYCLE;
            for (size_t at = first; at < end; at++)
                graph->nodes.items[found.order[at]].unit = unit;
        }
        array_push(&units, unit);
    }
    components_free(&found);
    graph_link(graph);
    return units;
}

/* By unit: whether several procedures call into it. */
static bool *find_shared_units(const struct graph *graph)
{
    bool *shared = allocate(graph->nodes.count, sizeof *shared);
    uint32_t *caller_plus_one = allocate(graph->nodes.count, sizeof *caller_plus_one);
    array_each (arc, &graph->arcs) {
        uint32_t unit = graph->nodes.items[arc->callee].unit;
        if (graph_arc_is_inner(graph, arc))
            continue;
        shared[unit] |= caller_plus_one[unit] && caller_plus_one[unit] != arc->caller + 1;
        caller_plus_one[unit] = arc->caller + 1;
    }
    free(caller_plus_one);
    return shared;
}

/* A cost that was shared out is an estimate, and so is every sum that it goes into. */
static void mark_estimates(struct graph *graph, const id_list *units, enum arc_costs costs)
{
    bool *shared = costs == ARCS_SHARE_BY_CALLS ? find_shared_units(graph) : NULL;
    struct node *nodes = graph->nodes.items;
    array_each (unit, units) {
        struct ids members = buckets_get(&graph->members, *unit);
        for (uint32_t m = 0; m < members.count; m++) {
            nodes[members.at[m]].estimated |= members.at[m] != *unit;
            struct ids arcs = buckets_get(&graph->arcs_out, members.at[m]);
            for (uint32_t a = 0; a < arcs.count; a++) {
                struct arc *arc = &graph->arcs.items[arcs.at[a]];
                const struct node *callee = &nodes[nodes[arc->callee].unit];
                if (callee->unit == *unit) {
                    arc->cost = ARC_UNKNOWN;
                } else if (shared && (shared[callee->unit] || callee->estimated)) {
                    arc->cost = ARC_ESTIMATED;
                    nodes[*unit].estimated = true;
                }
            }
        }
    }
    free(shared);
}

void graph_solve(struct profile *profile, enum arc_costs costs)
{
    if (!profile_within_limits(profile))
        return;
    id_list units = collapse_cycles(profile);
    mark_estimates(&profile->graph, &units, costs);
    solve_values(profile, &profile->graph, &units, costs, &profile->values);
    if (profile->threads.reader)
        solve_threads(profile, &units, costs);
    profile->graph.solved = true;
    array_free(&units);
}
