/* A row of a call graph holds some share of a node. Its children get the same share of their arcs.
 */
#include "view/graph_parts.h"

#include <math.h>

static const struct graph *graph_of(const struct gauge *gauge)
{
    return &gauge->run->profile->graph;
}

static double *read_slot(const struct gauge *gauge, uint32_t slot)
{
    double *table = gauge_new_table(gauge);
    gauge_add(gauge, slot, TAKE_ALL, table);
    return table;
}

static bool is_partial(double share)
{
    const double rounding = 1e-9;
    return share < 1 - rounding;
}

/* The part's share of the slot's calls, and of its inclusive costs, which stands in both sides.
 * Where the slot has no cost, the calls decide. */
static double *shares_of(const struct gauge *gauge, const double *part, uint32_t slot)
{
    double *shares = read_slot(gauge, slot);
    for (size_t lane = 0; lane < gauge->lanes; lane++)
        shares[lane] =
            shares[lane] > 0 && !isnan(part[lane]) ? fmin(1, part[lane] / shares[lane]) : 1;
    for (size_t metric = 0; metric < gauge->metric_count; metric++) {
        double *inclusive = gauge_lanes(gauge, shares, metric, INCLUSIVE);
        const double *held = part + (inclusive - shares);
        for (size_t lane = 0; lane < gauge->lanes; lane++) {
            double share = inclusive[lane] != 0 || isnan(held[lane]) ? held[lane] / inclusive[lane]
                                                                     : shares[lane];
            inclusive[lane] = inclusive[gauge->lanes + lane] = share > 1 ? 1 : share;
        }
    }
    /* A row with all the calls but not all the cost shares its node with a root, such as a thread.
     */
    const double nearly_all = 0.99;
    for (size_t lane = 0; gauge->metric_count && lane < gauge->lanes; lane++)
        if (shares[lane] == 1 && shares[gauge->lanes + lane] < nearly_all)
            shares[lane] = shares[gauge->lanes + lane];
    return shares;
}

/* Multiplies a table by shares, which it frees. Returns the marks of what became an estimate. */
static unsigned scale(const struct gauge *gauge, double *table, double *shares)
{
    unsigned marks = 0;
    for (size_t at = 0; at < gauge_size(gauge); at++) {
        if (is_partial(shares[at]) && fabs(table[at]) > 0)
            marks |= estimated_mark((uint32_t)(at / gauge->lanes));
        table[at] *= shares[at];
    }
    free(shares);
    return marks;
}

/* The slot of which a row with this node is a share: an arc from outside pays for a whole cycle. */
static uint32_t whole_slot(const struct graph *graph, const struct part *part, uint32_t node)
{
    const struct node *each = &graph->nodes.items[node];
    if (part->notes[0] == MEMBER_TOP && graph_in_cycle(graph, node))
        return node_top_slot(each);
    if (part->notes[0] == MEMBER_ARC &&
        !graph_arc_is_inner(graph, &graph->arcs.items[part->members[0]]))
        return graph->nodes.items[each->unit].slot;
    return each->slot;
}

static unsigned add_arc(const struct gauge *gauge, const struct arc *arc, unsigned take,
                        double *table)
{
    gauge_add(gauge, arc->slot, take, table);
    if (arc->cost == ARC_UNKNOWN)
        gauge_fill(gauge, table, INCLUSIVE, NAN);
    return arc->cost == ARC_ESTIMATED ? ESTIMATED_INCLUSIVE : 0;
}

static unsigned marks_of(const struct node *node)
{
    return (node->estimated ? ESTIMATED_INCLUSIVE : 0) | (node->absorbed ? ESTIMATED_EXCLUSIVE : 0);
}

static unsigned add_members(const struct gauge *gauge, const struct part *part, double *table)
{
    const struct graph *graph = graph_of(gauge);
    if (part->notes[0] == MEMBER_TOP) {
        const struct node *node = &graph->nodes.items[part->node];
        gauge_add(gauge, node_top_slot(node), TAKE_ALL, table);
        return marks_of(node);
    }
    unsigned marks = 0;
    for (uint32_t i = 0; i < part->count; i++)
        marks |= add_arc(gauge, &graph->arcs.items[part->members[i]], TAKE_ALL, table);
    return marks;
}

/* Gives the row the share of a node's exclusive cost that it has of the inclusive one. */
static unsigned share_exclusive(const struct gauge *gauge, const struct part *part, uint32_t node,
                                double *table)
{
    const struct node *each = &graph_of(gauge)->nodes.items[node];
    double *own = gauge_new_table(gauge);
    gauge_add(gauge, each->slot, TAKE_EXCLUSIVE, own);
    unsigned marks =
        scale(gauge, own, shares_of(gauge, table, whole_slot(graph_of(gauge), part, node)));
    for (size_t metric = 0; metric < gauge->metric_count; metric++)
        memcpy(gauge_lanes(gauge, table, metric, EXCLUSIVE),
               gauge_lanes(gauge, own, metric, EXCLUSIVE), gauge->lanes * sizeof *own);
    free(own);
    return marks | (marks_of(each) & ESTIMATED_EXCLUSIVE);
}

static unsigned measure_call(const struct gauge *gauge, const struct part *part,
                             const double *above, double *table)
{
    const struct graph *graph = graph_of(gauge);
    const struct part *parent = part->parent;
    unsigned marks = add_members(gauge, part, table);
    if (part->role == ROLE_CALLER && parent->parent) {
        /* Further up, the parent's cost is split as the calls of the parent's procedure are. */
        double *shares = shares_of(gauge, table, whole_slot(graph, part, parent->node));
        memcpy(table, above, gauge_size(gauge) * sizeof *table);
        return marks | scale(gauge, table, shares);
    }
    if (parent && part->role != ROLE_CALLER)
        marks |=
            scale(gauge, table, shares_of(gauge, above, whole_slot(graph, parent, parent->node)));
    /* Where paths were cut, what follows a node with several ways in belongs to all of them. */
    bool is_deep =
        parent && (parent->parent || part->role == ROLE_CONTEXT) && part->role != ROLE_CALLER;
    if (!graph->solved && is_deep && buckets_get(&graph->arcs_in, parent->node).count > 1)
        marks |= ESTIMATED;
    if (graph->arcs_have_exclusive)
        marks |=
            marks_of(&graph->nodes.items[part->role == ROLE_CALLER ? parent->node : part->node]) &
            ESTIMATED_EXCLUSIVE;
    else
        marks |= share_exclusive(gauge, part, part->role == ROLE_CALLER ? parent->node : part->node,
                                 table);
    return marks;
}

static unsigned measure_node(const struct gauge *gauge, uint32_t node, double *table)
{
    const struct graph *graph = graph_of(gauge);
    gauge_add(gauge, graph->nodes.items[node].slot, TAKE_ALL, table);
    struct ids arcs =
        graph->counts_self_calls ? buckets_get(&graph->arcs_out, node) : (struct ids){0};
    for (uint32_t i = 0; i < arcs.count; i++)
        if (graph->arcs.items[arcs.at[i]].callee == node)
            gauge_add(gauge, graph->arcs.items[arcs.at[i]].slot, TAKE_CALLS, table);
    return marks_of(&graph->nodes.items[node]);
}

static int by_id(const void *left, const void *right)
{
    return ORDER(*(const uint32_t *)left, *(const uint32_t *)right);
}

/* Without stacks nobody knows how often a path that leaves a group comes back into it. So several
 * procedures have an inclusive cost together only if none calls out. */
static unsigned measure_group(const struct gauge *gauge, const struct part *part, double *table)
{
    const struct graph *graph = graph_of(gauge);
    unsigned marks = 0;
    bool calls_out = false;
    for (uint32_t i = 0; i < part->count; i++) {
        const struct node *node = &graph->nodes.items[part->members[i]];
        gauge_add(gauge, node->slot, TAKE_EXCLUSIVE | (part->count == 1 ? TAKE_INCLUSIVE : 0),
                  table);
        marks |= marks_of(node);
        struct ids arcs = buckets_get(&graph->arcs_out, part->members[i]);
        for (uint32_t a = 0; !calls_out && a < arcs.count; a++)
            calls_out = !bsearch(&graph->arcs.items[arcs.at[a]].callee, part->members, part->count,
                                 sizeof *part->members, by_id);
    }
    if (part->count == 1)
        return marks;
    gauge_fill(gauge, table, INCLUSIVE, calls_out ? NAN : 0);
    gauge_add_exclusive_to_inclusive(gauge, table);
    return marks & ESTIMATED_EXCLUSIVE;
}

static unsigned measure_line(const struct gauge *gauge, const struct part *part, double *table)
{
    const struct graph *graph = graph_of(gauge);
    unsigned marks = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        uint32_t member = part->members[i];
        if (part->notes[i] != MEMBER_ARC) {
            bool is_spot = part->notes[i] == MEMBER_SPOT;
            const struct node *node =
                &graph->nodes.items[is_spot ? graph->spots.items[member].node : member];
            gauge_add(gauge, is_spot ? graph->spots.items[member].slot : node->slot, TAKE_EXCLUSIVE,
                      table);
            marks |= node->absorbed ? ESTIMATED_INCLUSIVE | ESTIMATED_EXCLUSIVE : 0;
            continue;
        }
        marks |= add_arc(gauge, &graph->arcs.items[member], TAKE_INCLUSIVE, table);
        /* A line that is inlined into several procedures may be on one stack twice. */
        if (part->procedure == NO_PROCEDURE)
            gauge_fill(gauge, table, INCLUSIVE, NAN);
    }
    gauge_add_exclusive_to_inclusive(gauge, table);
    /* A simulator's arcs can exceed the total by a few events. */
    double *totals = read_slot(gauge, TOTAL_SLOT);
    for (size_t at = gauge->lanes; at < gauge_size(gauge); at++)
        table[at] = totals[at] > 0 && table[at] > totals[at] ? totals[at] : table[at];
    free(totals);
    return marks;
}

unsigned graph_measure(const struct gauge *gauge, const struct part *part, const double *above,
                       double *table)
{
    if (part->role == ROLE_LINE || part->role == ROLE_UNPLACED)
        return measure_line(gauge, part, table);
    if (part->kind == KIND_FILE || part->kind == KIND_MODULE)
        return measure_group(gauge, part, table);
    if (part->notes[0] == MEMBER_NODE)
        return measure_node(gauge, part->node, table);
    return measure_call(gauge, part, above, table);
}
