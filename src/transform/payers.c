#include "transform/payers.h"

#include "base/buckets.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "model/graph/graph.h"
#include "model/values.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Junctions are made only if hiding would reroute more calls than JUNCTION_THRESHOLD plus
       JUNCTION_THRESHOLD_PER_ARC for each arc. */
    JUNCTION_THRESHOLD = 1000000,
    JUNCTION_THRESHOLD_PER_ARC = 10,
    MAX_PAYERS = 8, /* a hidden node with more payers then becomes a junction */
};

struct payers payers_for(const struct graph *graph, bool *hidden, struct progress_meter *meter)
{
    return (struct payers){
        graph,
        hidden,
        meter,
        allocate(graph->nodes.count, sizeof(bool)),
        components_find(graph),
        .ranges = allocate(graph->nodes.count, sizeof(struct payer_range)),
        .junction_ranges = allocate(graph->nodes.count, sizeof(struct payer_range)),
        .sums = allocate(graph->arcs.count + 1, sizeof(double)),
    };
}

void payers_free(struct payers *payers)
{
    components_free(&payers->components);
    free(payers->is_junction);
    free(payers->ranges);
    free(payers->junction_ranges);
    array_free(&payers->all);
    free(payers->sums);
    array_free(&payers->touched);
}

static void add_payer(struct payers *payers, uint32_t arc, double weight)
{
    uint32_t at = arc == NO_ID ? (uint32_t)payers->graph->arcs.count : arc;
    if (!(weight > 0))
        return;
    if (payers->sums[at] == 0)
        array_push(&payers->touched, at);
    payers->sums[at] += weight;
}

/* Returns the slot's value in `column`, less its value in `minus_column` if `column` is the one
 * that the search weighs by. If `column` is NO_ID, every slot has the weight 1. */
static double slot_weight(const struct payers *payers, uint32_t slot, uint32_t column)
{
    if (column == NO_ID)
        return 1;
    double subtracted = column == payers->column && payers->minus_column != NO_ID
                            ? values_get(payers->values, slot, payers->minus_column)
                            : 0;
    return values_get(payers->values, slot, column) - subtracted;
}

/* Whether the node is visible, or its payers have been found. In a cycle of hidden nodes, callers
 * for which this is false are ignored. */
static bool has_payers(const struct payers *payers, uint32_t node)
{
    return !payers->hidden[node] || payers->ranges[node].count;
}

/* Gives the weight to the arc if its caller is visible. Otherwise the caller's payers share it. */
static void add_arc(struct payers *payers, uint32_t arc, double weight)
{
    uint32_t caller = payers->graph->arcs.items[arc].caller;
    if (!payers->hidden[caller])
        add_payer(payers, arc, weight);
    struct payer_range range = payers->ranges[caller];
    if (!meter_step(payers->meter, range.count + 1))
        return;
    assert(payers->all.items || !range.count);
    for (size_t i = range.first; i < range.first + range.count; i++)
        add_payer(payers, payers->all.items[i].arc, weight * payers->all.items[i].fraction);
}

/* Turns the weights in `sums` into a new range of payers, and clears them. */
static struct payer_range finish_range(struct payers *payers)
{
    double total = 0;
    array_each (at, &payers->touched)
        total += payers->sums[*at];
    struct payer_range range = {payers->all.count, payers->touched.count};
    array_each (at, &payers->touched) {
        uint32_t arc = *at == payers->graph->arcs.count ? NO_ID : *at;
        array_push(&payers->all, (struct payer){arc, payers->sums[*at] / total});
        payers->sums[*at] = 0;
    }
    payers->touched.count = 0;
    return range;
}

/* Stores a node's payers, and counts the new arcs that they need. Each payer needs one for each of
 * a hidden node's calls and one for its own cost, but only one to reach a junction. */
static void set_range(struct payers *payers, uint32_t node, struct payer_range range)
{
    size_t callees = buckets_get(&payers->graph->arcs_out, node).count;
    (payers->is_junction[node] ? payers->junction_ranges : payers->ranges)[node] = range;
    payers->rerouted += range.count * (payers->is_junction[node] ? 1 : callees + 1);
}

static bool may_continue(const struct payers *payers)
{
    return payers->rerouted <= payers->max_rerouted && !failed(payers->meter->error);
}

/* Gives the nodes a common list of payers. Arcs are weighted by cost, or by calls if none has a
 * cost, or else equally. While junctions are chosen, a lone node may become one. */
static void find_for_nodes(struct payers *payers, struct ids nodes)
{
    const struct graph *graph = payers->graph;
    const uint32_t columns[] = {payers->column, CALLS_COLUMN, NO_ID};
    for (size_t c = 0; c < COUNT_OF(columns) && !payers->touched.count; c++) {
        for (uint32_t i = 0; i < nodes.count; i++) {
            struct ids arcs = buckets_get(&graph->arcs_in, nodes.at[i]);
            for (uint32_t a = 0; a < arcs.count; a++)
                if (!graph_arc_is_recursive(graph, &graph->arcs.items[arcs.at[a]]))
                    add_arc(payers, arcs.at[a],
                            slot_weight(payers, graph->arcs.items[arcs.at[a]].slot, columns[c]));
        }
        uint32_t root_slot =
            node_root_slot(&graph->nodes.items[graph->nodes.items[nodes.at[0]].component]);
        if (columns[c] != NO_ID)
            add_payer(payers, NO_ID, slot_weight(payers, root_slot, columns[c]));
    }
    if (!payers->touched.count)
        add_payer(payers, NO_ID, 1);
    struct payer_range range = finish_range(payers);
    bool has_callees = buckets_get(&graph->arcs_out, *nodes.at).count > 0;
    if (payers->makes_junctions && nodes.count == 1 && range.count > MAX_PAYERS && has_callees) {
        payers->is_junction[*nodes.at] = true;
        payers->hidden[*nodes.at] = false;
    }
    for (uint32_t i = 0; i < nodes.count; i++)
        set_range(payers, nodes.at[i], range);
}

/* Counts an arc as at least one call, since a call that was in progress when profiling began has a
 * cost but no count. Self-calls and callers without payers count as 0. */
static double arc_call_weight(const struct payers *payers, const struct arc *arc)
{
    bool is_counted = arc->caller != arc->callee && has_payers(payers, arc->caller);
    return is_counted ? fmax(1, values_get(payers->values, arc->slot, CALLS_COLUMN)) : 0;
}

/* Finds the payers of a cycle's member. Arcs inside a cycle have no cost, so the member's cost is
 * divided by call counts. An arc from outside pays no larger a fraction of the member than it pays
 * of the whole cycle. The arcs from inside the cycle share what remains. */
static void find_for_member(struct payers *payers, uint32_t member)
{
    const struct graph *graph = payers->graph;
    struct ids arcs = buckets_get(&graph->arcs_in, member);
    double calls = 0;
    double inner_calls = 0;
    for (uint32_t a = 0; a < arcs.count; a++) {
        const struct arc *arc = &graph->arcs.items[arcs.at[a]];
        calls += arc_call_weight(payers, arc);
        inner_calls += graph_arc_is_recursive(graph, arc) ? arc_call_weight(payers, arc) : 0;
    }
    uint32_t cycle_slot = graph->nodes.items[graph->nodes.items[member].component].slot;
    double cycle_cost =
        payers->column == CALLS_COLUMN ? 0 : slot_weight(payers, cycle_slot, payers->column);
    double remaining = 1;
    for (int inner = 0; inner < 2; inner++) {
        for (uint32_t a = 0; a < arcs.count; a++) {
            const struct arc *arc = &graph->arcs.items[arcs.at[a]];
            if (graph_arc_is_recursive(graph, arc) != inner)
                continue;
            double fraction = arc_call_weight(payers, arc) / (inner ? inner_calls : calls);
            if (!inner && cycle_cost > 0)
                fraction =
                    fmin(fraction, slot_weight(payers, arc->slot, payers->column) / cycle_cost);
            add_arc(payers, arcs.at[a], inner ? remaining * fraction : fraction);
            remaining -= inner ? 0 : fraction;
        }
    }
    set_range(payers, member, finish_range(payers));
}

/* Finds the payers of a component's hidden nodes, breadth first from its visible nodes. If all are
 * hidden, the search starts from the node by which components_find entered the component. */
static void find_one_by_one(struct payers *payers, struct ids nodes)
{
    const struct graph *graph = payers->graph;
    const uint32_t *component = payers->components.component;
    id_list reached = {0};
    for (uint32_t i = 0; i < nodes.count; i++)
        if (!payers->hidden[nodes.at[i]])
            array_push(&reached, nodes.at[i]);
    if (!reached.count) {
        array_push(&reached, nodes.at[nodes.count - 1]);
        find_for_nodes(payers, (struct ids){reached.items, 1});
    }
    for (size_t next = 0; next < reached.count; next++) {
        struct ids arcs = buckets_get(&graph->arcs_out, reached.items[next]);
        for (uint32_t a = 0; a < arcs.count && may_continue(payers); a++) {
            uint32_t callee = graph->arcs.items[arcs.at[a]].callee;
            if (component[callee] != component[nodes.at[0]] || has_payers(payers, callee))
                continue;
            if (graph->solved)
                find_for_member(payers, callee);
            else
                find_for_nodes(payers, (struct ids){&callee, 1});
            array_push(&reached, callee);
        }
    }
    array_free(&reached);
}

/* Finds the payers one component at a time, callers before their callees. Returns false if that
 * reroutes more than `max_rerouted` calls, or if the user stops it. */
static bool find_all(struct payers *payers, const struct values *values, uint32_t column,
                     uint32_t minus_column)
{
    const struct components *components = &payers->components;
    size_t count = payers->graph->nodes.count;
    payers->values = values;
    payers->column = column;
    payers->minus_column = minus_column;
    payers->all.count = payers->rerouted = 0;
    memset(payers->ranges, 0, count * sizeof *payers->ranges);

    for (size_t end = count, first = count; end && may_continue(payers); end = first) {
        uint32_t hidden_count = 0;
        while (first && components->component[components->order[first - 1]] ==
                            components->component[components->order[end - 1]])
            hidden_count += payers->hidden[components->order[--first]];
        struct ids nodes = {components->order + first, (uint32_t)(end - first)};
        /* The members of a hidden cycle share their payers only in a solved graph, where the cycle
         * has a node of its own. */
        bool is_hidden_as_one =
            hidden_count == nodes.count && (payers->graph->solved || hidden_count == 1);
        if (is_hidden_as_one || payers->is_junction[*nodes.at])
            find_for_nodes(payers, nodes);
        else if (hidden_count)
            find_one_by_one(payers, nodes);
    }
    return may_continue(payers);
}

/* Each thread stores its own values for the new arcs, so with many threads the limit on those arcs
 * is lowered to bound the memory. */
static size_t limit_for_threads(size_t limit, uint32_t threads)
{
    return threads > LIMIT_REROUTED_THREADS ? limit * LIMIT_REROUTED_THREADS / threads : limit;
}

/* A trial search tells whether hiding would pass the threshold. If so, a second search makes the
 * junctions. Only a solved graph can have junctions, since solving the new graph computes their
 * calls. */
void payers_choose_junctions(struct payers *payers, const struct values *values, uint32_t threads)
{
    size_t arcs = payers->graph->arcs.count;
    payers->max_rerouted =
        limit_for_threads(JUNCTION_THRESHOLD, threads) + JUNCTION_THRESHOLD_PER_ARC * arcs;
    payers->makes_junctions = payers->graph->solved && !find_all(payers, values, NO_ID, NO_ID);
    payers->max_rerouted =
        limit_for_threads(LIMIT_REROUTED_CALLS, threads) + LIMIT_REROUTED_RATIO * arcs;
    array_free(&payers->all);
    if (payers->makes_junctions)
        payers_find(payers, values, NO_ID, NO_ID);
    payers->makes_junctions = false;
}

bool payers_find(struct payers *payers, const struct values *values, uint32_t column,
                 uint32_t minus_column)
{
    return find_all(payers, values, column, minus_column) ||
           fail(payers->meter->error,
                "hiding these would reroute more than the limit of %zu calls; hide fewer, or "
                "collapse them",
                payers->max_rerouted);
}
