/* Each node keeps the fraction of its cost that does not come through a collapsed node.
 *
 *   send costs 2 itself and 6 in its arc to copy. main calls copy too, for 4. copy costs 10 itself.
 *   With send collapsed, its own cost is 8 and its arc is gone. copy keeps 4/10 of its costs.
 *
 * Calls inside a cycle have no cost of their own, so they stay.
 */
#include "transform/collapse_graph.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/memory.h"
#include "model/graph/graph.h"
#include "model/tally.h"
#include "model/values.h"
#include "transform/graph_copy.h"
#include "transform/inflow.h"

#include <stdlib.h>

struct collapser {
    const struct graph *old;
    struct collapse collapse;
    struct profile *profile;
    struct inflow inflow;
    double *kept; /* by old node: the fraction of its cost that it keeps in this column */
    struct buckets lines;

    const struct values *values;
    struct tally *tally;
    uint32_t thread;
    uint32_t column; /* the calls, or a metric's inclusive side */
};

static bool is_collapsed(const struct collapser *collapser, uint32_t node)
{
    return collapser->collapse.procedures[collapser->old->nodes.items[node].procedure];
}

static double old_value(const struct collapser *collapser, uint32_t slot, enum side side)
{
    return side == EXCLUSIVE && collapser->column == CALLS_COLUMN
               ? 0
               : values_get(collapser->values, slot, collapser->column + side);
}

/* Finds or adds the copy of an old node. A node is added only when it gets a cost or an arc, so a
 * procedure that loses all of those has no row. */
static uint32_t find_or_add_node(struct collapser *collapser, uint32_t old)
{
    const struct node *node = &collapser->old->nodes.items[old];
    uint32_t at = graph_intern_node(collapser->profile, node->procedure, node->context);
    struct node *copy = &collapser->profile->graph.nodes.items[at];
    copy->kind = node->kind;
    copy->estimated |= node->estimated;
    return at;
}

static void add_cell(struct collapser *collapser, uint32_t slot, enum side side, double value)
{
    if (value != 0)
        tally_add(collapser->tally, collapser->thread, slot, collapser->column + side, value);
}

static void add_to_line(struct collapser *collapser, uint32_t node, struct place place, double cost)
{
    if (cost == 0)
        return;
    uint32_t line = graph_intern_line(collapser->profile, node, place);
    add_cell(collapser, collapser->profile->graph.lines.items[line].slot, EXCLUSIVE, cost);
}

/* Returns the fraction of the current component's cost that does not come through a collapsed node.
 * If there is no cost, the result is 1 for a root or if any call into the component stays, and
 * otherwise 0. */
static double find_kept_fraction(const struct collapser *collapser)
{
    const struct inflow *inflow = &collapser->inflow;
    double kept =
        collapser->column == CALLS_COLUMN
            ? 0
            : inflow_root_cost(inflow, collapser->values, column_metric(collapser->column));
    double total = kept;
    bool is_reachable = !inflow->arcs.count;
    array_each (at, &inflow->arcs) {
        const struct arc *arc = &collapser->old->arcs.items[*at];
        double fraction = is_collapsed(collapser, arc->caller) ? 0 : collapser->kept[arc->caller];
        total += old_value(collapser, arc->slot, INCLUSIVE);
        kept += old_value(collapser, arc->slot, INCLUSIVE) * fraction;
        is_reachable |= fraction > 0;
    }
    return total != 0 ? kept / total : is_reachable;
}

/* Copies the fraction `kept` of a node's outgoing arcs. A collapsed node instead absorbs the arcs
 * that leave its component. Returns the cost that the node has absorbed. */
static double copy_arcs(struct collapser *collapser, uint32_t node, double kept)
{
    double absorbed = 0;
    struct ids arcs = buckets_get(&collapser->old->arcs_out, node);
    for (uint32_t a = 0; a < arcs.count; a++) {
        const struct arc *arc = &collapser->old->arcs.items[arcs.at[a]];
        double value = kept * old_value(collapser, arc->slot, INCLUSIVE);
        if (is_collapsed(collapser, node) && !inflow_arc_is_inner(&collapser->inflow, arc)) {
            absorbed += collapser->column == CALLS_COLUMN ? 0 : value;
        } else if (value != 0 && (arc->cost != ARC_UNKNOWN || collapser->column == CALLS_COLUMN)) {
            uint32_t caller = find_or_add_node(collapser, node);
            uint32_t at = graph_intern_arc(collapser->profile, caller,
                                           find_or_add_node(collapser, arc->callee), arc->site);
            struct arc *copy = &collapser->profile->graph.arcs.items[at];
            copy->cost = kept < 1 || arc->cost == ARC_ESTIMATED ? ARC_ESTIMATED : copy->cost;
            add_cell(collapser, copy->slot, INCLUSIVE, value);
            if (collapser->column != CALLS_COLUMN && collapser->old->arcs_have_exclusive)
                add_cell(collapser, copy->slot, EXCLUSIVE,
                         is_collapsed(collapser, arc->callee)
                             ? value
                             : kept * old_value(collapser, arc->slot, EXCLUSIVE));
        }
    }
    return absorbed;
}

static void copy_lines(struct collapser *collapser, uint32_t node, uint32_t copy, double kept)
{
    struct ids lines = buckets_get(&collapser->lines, node);
    for (uint32_t i = 0; i < lines.count; i++) {
        const struct node_line *line = &collapser->old->lines.items[lines.at[i]];
        add_to_line(collapser, copy,
                    collapser->collapse.lines[lines.at[i]] ? (struct place){0} : line->place,
                    kept * old_value(collapser, line->slot, EXCLUSIVE));
    }
}

/* Copies the fraction `kept` of a node's costs, arcs and lines to the new graph. */
static void copy_node(struct collapser *collapser, uint32_t node, double kept)
{
    const struct node *old = &collapser->old->nodes.items[node];
    double absorbed = copy_arcs(collapser, node, kept);
    double own = kept * old_value(collapser, old->slot, EXCLUSIVE) + absorbed;
    double inclusive =
        collapser->old->solved ? 0 : kept * old_value(collapser, old->slot, INCLUSIVE);
    if (own == 0 && inclusive == 0)
        return;
    uint32_t at = find_or_add_node(collapser, node);
    struct node *copy = &collapser->profile->graph.nodes.items[at];
    copy->includes_hidden_cost |=
        old->includes_hidden_cost || (own != 0 && kept < 1) || (absorbed != 0 && old->estimated);
    add_cell(collapser, copy->slot, EXCLUSIVE, own);
    add_cell(collapser, copy->slot, INCLUSIVE, inclusive);
    for (enum side side = 0; !collapser->old->solved && side < SIDE_COUNT; side++)
        if (side == INCLUSIVE || collapser->column != CALLS_COLUMN)
            add_cell(collapser, node_root_slot(copy), side,
                     old_value(collapser, node_root_slot(old),
                               is_collapsed(collapser, node) ? INCLUSIVE : side));
    if (!is_collapsed(collapser, node))
        copy_lines(collapser, node, at, kept);
}

static void copy_instructions(struct collapser *collapser)
{
    array_each (instruction, &collapser->old->instructions) {
        double kept = collapser->kept[instruction->node];
        double cost = kept * old_value(collapser, instruction->slot, EXCLUSIVE);
        if (cost == 0 || !meter_step(&collapser->profile->meter, 1))
            continue;
        add_cell(collapser,
                 graph_instruction_slot(collapser->profile,
                                        find_or_add_node(collapser, instruction->node),
                                        instruction->instruction),
                 EXCLUSIVE, cost);
        collapser->profile->graph.has_estimated_instructions |= kept < 1;
    }
}

static void copy_values(void *state, const struct values *values, struct tally *tally,
                        uint32_t thread)
{
    struct collapser *collapser = state;
    collapser->values = values;
    collapser->tally = tally;
    collapser->thread = thread;
    /* The first pass copies the calls, and each later one a metric. */
    for (size_t pass = 0; pass <= collapser->profile->metrics.count; pass++) {
        collapser->column = pass ? column_index(pass - 1, INCLUSIVE) : CALLS_COLUMN;
        add_cell(collapser, TOTAL_SLOT, INCLUSIVE, old_value(collapser, TOTAL_SLOT, INCLUSIVE));
        while (meter_step(&collapser->profile->meter, collapser->inflow.arcs.count + 1) &&
               inflow_next(&collapser->inflow)) {
            double kept = find_kept_fraction(collapser);
            for (uint32_t m = 0; m < collapser->inflow.members.count; m++) {
                collapser->kept[collapser->inflow.members.at[m]] = kept;
                copy_node(collapser, collapser->inflow.members.at[m], kept);
            }
        }
        copy_instructions(collapser);
    }
}

struct profile *collapse_in_graph(const struct profile *origin, struct collapse collapse,
                                  const struct progress *progress, struct error *error)
{
    const struct graph *old = &origin->graph;
    struct collapser collapser = {old,
                                  collapse,
                                  graph_copy_start(origin, progress, "collapsing"),
                                  inflow_for(old),
                                  allocate(old->nodes.count, sizeof(double)),
                                  .lines = buckets_by(&old->lines, node, old->nodes.count)};
    graph_copy_sum(collapser.profile, copy_values, &collapser);
    graph_copy_threads(collapser.profile, copy_values, &collapser);
    struct profile *profile = graph_copy_finish(collapser.profile, error);
    inflow_free(&collapser.inflow);
    buckets_free(&collapser.lines);
    free(collapser.kept);
    return profile;
}
