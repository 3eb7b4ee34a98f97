/* A row of a call graph holds some share of a node, and its children get that share of their arcs.
 *
 *   solve costs 10: 4 itself and 6 in its arc to dot. init calls it for 2 of the 10, step for 8.
 *   The row step > solve holds 8/10 of solve: inclusive 8, exclusive 4 * 8/10 = 3.2.
 *   Its child step > solve > dot gets 6 * 8/10 = 4.8, and that is marked as an estimate,
 *   since nobody measured whether solve calls dot as much for step as for init.
 */
#include "study/shapes/graph_measure.h"

#include "base/array.h"
#include "base/buckets.h"
#include "model/graph/graph.h"
#include "study/shapes/cost_table.h"
#include "study/shapes/graph_parts.h"
#include "study/shapes/part.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct graph *graph_of(const struct cost_reader *reader)
{
    return &reader->run->profile->graph;
}

static double *read_slot(const struct cost_reader *reader, uint32_t slot)
{
    double *table = cost_table_new(reader);
    cost_table_add(reader, slot, READ_ALL_COLUMNS, table);
    return table;
}

static bool is_less_than_one(double share)
{
    const double rounding = 1e-9;
    return share < 1 - rounding;
}

/* Returns a new table with the fraction of a slot's calls, and of each of its inclusive costs, that
 * a row holds. The fraction of a cost is stored for both sides. If the slot has no cost in a
 * metric, that metric gets the fraction of the calls. */
static double *find_shares(const struct cost_reader *reader, const double *row_table, uint32_t slot)
{
    double *shares = read_slot(reader, slot);
    for (size_t i = 0; i < reader->per_column; i++)
        shares[i] = shares[i] > 0 && !isnan(row_table[i]) ? fmin(1, row_table[i] / shares[i]) : 1;
    for (size_t metric = 0; metric < reader->metric_count; metric++) {
        double *inclusive = cost_table_column(reader, shares, metric, INCLUSIVE);
        const double *cost_of_row = row_table + (inclusive - shares);
        for (size_t i = 0; i < reader->per_column; i++) {
            double share = inclusive[i] != 0 || isnan(cost_of_row[i])
                               ? cost_of_row[i] / inclusive[i]
                               : shares[i];
            inclusive[i] = inclusive[reader->per_column + i] = share > 1 ? 1 : share;
        }
    }
    /* If a row has all the calls but not all the cost, its node is also a root, such as a thread's
     * start routine. The fraction of the first metric then applies to the calls too. */
    const double nearly_all = 0.99;
    for (size_t i = 0; reader->metric_count && i < reader->per_column; i++)
        if (shares[i] == 1 && shares[reader->per_column + i] < nearly_all)
            shares[i] = shares[reader->per_column + i];
    return shares;
}

/* Multiplies a table by `shares`, and frees `shares`. Returns the ESTIMATED marks of the columns
 * that were scaled down. */
static unsigned scale_table(const struct cost_reader *reader, double *table, double *shares)
{
    unsigned marks = 0;
    for (size_t at = 0; at < cost_table_size(reader); at++) {
        if (is_less_than_one(shares[at]) && fabs(table[at]) > 0)
            marks |= estimated_mark((uint32_t)(at / reader->per_column));
        table[at] *= shares[at];
    }
    free(shares);
    return marks;
}

/* Returns the slot that a row of this node holds a share of. That is the node's own slot, with two
 * exceptions: a member listed under its cycle has its root slot, and an arc that enters a cycle has
 * the whole cycle's slot. */
static uint32_t whole_slot(const struct graph *graph, const struct part *part, uint32_t node)
{
    const struct node *item = &graph->nodes.items[node];
    if (part->member_kinds[0] == MEMBER_ROOT_SLOT && graph_in_cycle(graph, node))
        return node_root_slot(item);
    if (part->member_kinds[0] == MEMBER_ARC &&
        !graph_arc_is_recursive(graph, &graph->arcs.items[part->members[0]]))
        return graph->nodes.items[item->component].slot;
    return item->slot;
}

static unsigned add_arc(const struct cost_reader *reader, const struct arc *arc, unsigned mask,
                        double *table)
{
    cost_table_add(reader, arc->slot, mask, table);
    if (arc->cost == ARC_UNKNOWN)
        cost_table_fill(reader, table, INCLUSIVE, NAN);
    return arc->cost == ARC_ESTIMATED ? ESTIMATED_INCLUSIVE : 0;
}

static unsigned estimate_marks(const struct node *node)
{
    return (node->estimated ? ESTIMATED_INCLUSIVE : 0) |
           (node->includes_hidden_cost ? ESTIMATED_EXCLUSIVE : 0);
}

static unsigned add_members(const struct cost_reader *reader, const struct part *part,
                            double *table)
{
    const struct graph *graph = graph_of(reader);
    if (part->member_kinds[0] == MEMBER_ROOT_SLOT) {
        const struct node *node = &graph->nodes.items[part->node];
        cost_table_add(reader, node_root_slot(node), READ_ALL_COLUMNS, table);
        return estimate_marks(node);
    }
    unsigned marks = 0;
    for (uint32_t i = 0; i < part->count; i++)
        marks |= add_arc(reader, &graph->arcs.items[part->members[i]], READ_ALL_COLUMNS, table);
    return marks;
}

/* Sets the row's exclusive cost. The row gets the same fraction of the node's exclusive cost as it
 * has of the node's inclusive cost. */
static unsigned share_exclusive(const struct cost_reader *reader, const struct part *part,
                                uint32_t node, double *table)
{
    const struct node *item = &graph_of(reader)->nodes.items[node];
    double *exclusive = cost_table_new(reader);
    cost_table_add(reader, item->slot, READ_EXCLUSIVE, exclusive);
    unsigned marks = scale_table(
        reader, exclusive, find_shares(reader, table, whole_slot(graph_of(reader), part, node)));
    for (size_t metric = 0; metric < reader->metric_count; metric++)
        memcpy(cost_table_column(reader, table, metric, EXCLUSIVE),
               cost_table_column(reader, exclusive, metric, EXCLUSIVE),
               reader->per_column * sizeof *exclusive);
    free(exclusive);
    return marks | (estimate_marks(item) & ESTIMATED_EXCLUSIVE);
}

/* Measures a row that stands for arcs, for a root, or for a member listed under its cycle. */
static unsigned measure_call(const struct cost_reader *reader, const struct part *part,
                             const double *parent_table, double *table)
{
    const struct graph *graph = graph_of(reader);
    const struct part *parent = part->parent;
    assert(parent || part->type == ROW_CONTEXT);
    unsigned marks = add_members(reader, part, table);
    if (part->type == ROW_CALLER && parent->parent) {
        /* A caller's caller gets a share of the parent row's cost: the share that its arcs have in
         * the cost of the parent's node. */
        double *shares = find_shares(reader, table, whole_slot(graph, part, parent->node));
        memcpy(table, parent_table, cost_table_size(reader) * sizeof *table);
        return marks | scale_table(reader, table, shares);
    }
    if (parent && part->type != ROW_CALLER)
        marks |=
            scale_table(reader, table,
                        find_shares(reader, parent_table, whole_slot(graph, parent, parent->node)));
    /* A graph that is not solved keeps only the ends of call paths. If the parent row stands for
     * one of several ways into its node, the callees on that way are estimates. */
    bool parent_is_one_way_in =
        parent && (parent->parent || part->type == ROW_CONTEXT) && part->type != ROW_CALLER;
    if (!graph->solved && parent_is_one_way_in &&
        buckets_get(&graph->arcs_in, parent->node).count > 1)
        marks |= ESTIMATED;
    uint32_t callee = part->type == ROW_CALLER ? parent->node : part->node;
    if (graph->arcs_have_exclusive)
        marks |= estimate_marks(&graph->nodes.items[callee]) & ESTIMATED_EXCLUSIVE;
    else
        marks |= share_exclusive(reader, part, callee, table);
    return marks;
}

static unsigned measure_node(const struct cost_reader *reader, uint32_t node, double *table)
{
    const struct graph *graph = graph_of(reader);
    cost_table_add(reader, graph->nodes.items[node].slot, READ_ALL_COLUMNS, table);
    struct ids arcs =
        graph->counts_self_calls ? buckets_get(&graph->arcs_out, node) : (struct ids){0};
    for (uint32_t i = 0; i < arcs.count; i++)
        if (graph->arcs.items[arcs.at[i]].callee == node)
            cost_table_add(reader, graph->arcs.items[arcs.at[i]].slot, READ_CALLS, table);
    return estimate_marks(&graph->nodes.items[node]);
}

/* Without stacks it is unknown how often a path leaves a file or module and comes back. So a group
 * of several procedures has an inclusive cost only if none of them calls out of it. */
static unsigned measure_group(const struct cost_reader *reader, const struct part *part,
                              double *table)
{
    const struct graph *graph = graph_of(reader);
    unsigned marks = 0;
    bool calls_out = false;
    for (uint32_t i = 0; i < part->count; i++) {
        const struct node *node = &graph->nodes.items[part->members[i]];
        cost_table_add(reader, node->slot, READ_EXCLUSIVE | (part->count == 1 ? READ_INCLUSIVE : 0),
                       table);
        marks |= estimate_marks(node);
        struct ids arcs = buckets_get(&graph->arcs_out, part->members[i]);
        for (uint32_t a = 0; !calls_out && a < arcs.count; a++)
            calls_out = !bsearch(&graph->arcs.items[arcs.at[a]].callee, part->members, part->count,
                                 sizeof *part->members, ids_ascending);
    }
    if (part->count == 1)
        return marks;
    cost_table_fill(reader, table, INCLUSIVE, calls_out ? NAN : 0);
    cost_table_add_exclusive_to_inclusive(reader, table);
    return marks & ESTIMATED_EXCLUSIVE;
}

static unsigned measure_line(const struct cost_reader *reader, const struct part *part,
                             double *table)
{
    const struct graph *graph = graph_of(reader);
    unsigned marks = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        uint32_t member = part->members[i];
        if (part->member_kinds[i] != MEMBER_ARC) {
            bool is_line = part->member_kinds[i] == MEMBER_LINE;
            const struct node *node =
                &graph->nodes.items[is_line ? graph->lines.items[member].node : member];
            cost_table_add(reader, is_line ? graph->lines.items[member].slot : node->slot,
                           READ_EXCLUSIVE, table);
            marks |= node->includes_hidden_cost ? ESTIMATED_INCLUSIVE | ESTIMATED_EXCLUSIVE : 0;
            continue;
        }
        marks |= add_arc(reader, &graph->arcs.items[member], READ_INCLUSIVE, table);
        /* A line that is inlined into several procedures may be on one stack twice, so the costs of
         * its calls cannot be added. */
        if (part->procedure == NO_PROCEDURE)
            cost_table_fill(reader, table, INCLUSIVE, NAN);
    }
    cost_table_add_exclusive_to_inclusive(reader, table);
    /* Callgrind's arcs can exceed the total by a few events, so each cost is capped at the total.
     */
    double *totals = read_slot(reader, TOTAL_SLOT);
    for (size_t at = reader->per_column; at < cost_table_size(reader); at++)
        table[at] = totals[at] > 0 && table[at] > totals[at] ? totals[at] : table[at];
    free(totals);
    return marks;
}

unsigned graph_measure(const struct cost_reader *reader, const struct part *part,
                       const double *parent_table, double *table)
{
    if (part->type == ROW_LINE || part->type == ROW_NO_LINE)
        return measure_line(reader, part, table);
    if (part->kind == KIND_FILE || part->kind == KIND_MODULE)
        return measure_group(reader, part, table);
    if (part->member_kinds[0] == MEMBER_NODE)
        return measure_node(reader, part->node, table);
    return measure_call(reader, part, parent_table, table);
}
