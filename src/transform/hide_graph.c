/* The visible calls into a hidden node pay for it, in the fractions of their costs.
 *
 *   a calls h for 30 and b calls h for 10. h costs 8 itself, and 32 in its arc to c.
 *   With h hidden, a pays 3/4 and b 1/4 (payers.c). So a's own cost grows by 6 and b's by 2,
 *   and there are new arcs a > c of 24 and b > c of 8, marked as estimates.
 *   The inclusive costs of a, b and c stay as they were.
 */
#include "transform/hide_graph.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/error.h"
#include "base/memory.h"
#include "model/graph.h"
#include "model/tally.h"
#include "model/values.h"
#include "transform/cycle_entries.h"
#include "transform/graph_copy.h"
#include "transform/hidden.h"
#include "transform/payers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Carries one table of the origin's values over to the new graph, a column at a time. */
struct rerouter {
    const struct graph *old;
    struct profile *profile;
    uint32_t *renumbered; /* by old node; NO_ID for those that go */
    uint32_t hidden_procedure;
    bool has_contexts;
    bool *has_lines; /* by old node */
    struct payers payers;
    double *gained; /* by old node: the hidden cost that it took, in this column */

    const struct values *values;
    struct tally *tally;
    uint32_t thread;
    uint32_t column; /* the calls, or a metric's inclusive side */
};

static void add(struct rerouter *rerouter, uint32_t slot, uint32_t column, double value)
{
    if (value != 0)
        tally_add(rerouter->tally, rerouter->thread, slot, column, value);
}

static double old_value(const struct rerouter *rerouter, uint32_t slot, enum side side)
{
    return values_get(rerouter->values, slot, rerouter->column + side);
}

static struct node *new_node(const struct rerouter *rerouter, uint32_t node)
{
    return &rerouter->profile->graph.nodes.items[node];
}

static void add_to_line(struct rerouter *rerouter, uint32_t node, struct place place, double cost)
{
    if (cost == 0 || !rerouter->old->lines.count)
        return;
    uint32_t line = graph_line(rerouter->profile, node, place);
    add(rerouter, rerouter->profile->graph.lines.items[line].slot, rerouter->column + EXCLUSIVE,
        cost);
}

/* What an arc or a root holds in one metric, or its calls. */
struct amount {
    double inclusive, exclusive;
};

static struct amount fraction_of(struct amount amount, double fraction)
{
    return (struct amount){fraction * amount.inclusive, fraction * amount.exclusive};
}

/* Of an old arc into a node, or its top slot, with its share of what the node has gained. */
static struct amount amount_into(const struct rerouter *rerouter, uint32_t slot, uint32_t node)
{
    struct amount amount = {old_value(rerouter, slot, INCLUSIVE), 0};
    double whole = old_value(rerouter, rerouter->old->nodes.items[node].slot, INCLUSIVE);
    if (rerouter->column != CALLS_COLUMN && rerouter->old->arcs_have_exclusive)
        amount.exclusive =
            old_value(rerouter, slot, EXCLUSIVE) +
            (whole > 0 ? rerouter->gained[node] * fmin(1, amount.inclusive / whole) : 0);
    return amount;
}

static void add_amount(struct rerouter *rerouter, uint32_t slot, struct amount amount)
{
    add(rerouter, slot, rerouter->column, amount.inclusive);
    add(rerouter, slot, rerouter->column + EXCLUSIVE, amount.exclusive);
}

/* Where the tree has nodes of its own, only those are roots. */
static void add_to_root(struct rerouter *rerouter, uint32_t node, struct amount amount)
{
    if (rerouter->has_contexts == (new_node(rerouter, node)->context != 0))
        add_amount(rerouter, node_top_slot(new_node(rerouter, node)), amount);
}

static void pay_own_cost(struct rerouter *rerouter, const struct node *hidden, struct payer payer)
{
    double cost = payer.fraction * old_value(rerouter, hidden->slot, EXCLUSIVE);
    if (cost == 0)
        return;
    const struct arc *arc = payer.arc == NO_ID ? NULL : &rerouter->old->arcs.items[payer.arc];
    uint32_t node =
        arc ? rerouter->renumbered[arc->caller]
            : graph_node(rerouter->profile, rerouter->hidden_procedure, hidden->context != 0);
    add(rerouter, new_node(rerouter, node)->slot, rerouter->column + EXCLUSIVE, cost);
    /* A measured arc into the node gets only a share of this, unless it is the only one. */
    bool is_shared = arc && rerouter->old->arcs_have_exclusive &&
                     buckets_get(&rerouter->old->arcs_in, arc->caller).count > 1;
    new_node(rerouter, node)->absorbed |=
        is_shared || (payer.fraction < 1 && !rerouter->old->arcs_have_exclusive);
    if (arc)
        rerouter->gained[arc->caller] += cost;
    if (!hidden->context)
        add_to_line(rerouter, node, arc ? arc->site : (struct place){0}, cost);
    if (!arc && !rerouter->old->solved) {
        add(rerouter, new_node(rerouter, node)->slot, rerouter->column, cost);
        add_to_root(rerouter, node, (struct amount){cost, cost});
    }
}

static void carry_own_cost(struct rerouter *rerouter, uint32_t node)
{
    const struct node *old = &rerouter->old->nodes.items[node];
    uint32_t target = rerouter->renumbered[node];
    if (target != NO_ID) {
        double own = old_value(rerouter, old->slot, EXCLUSIVE);
        add(rerouter, new_node(rerouter, target)->slot, rerouter->column + EXCLUSIVE, own);
        if (!rerouter->has_lines[node] && !old->context)
            add_to_line(rerouter, target, (struct place){0}, own);
    }
    struct payer_range range = rerouter->payers.ranges[node];
    for (size_t i = range.first; i < range.first + range.count; i++)
        pay_own_cost(rerouter, old, rerouter->payers.all.items[i]);
}

/* For a graph that will not be solved again. */
static void carry_inclusive_cost(struct rerouter *rerouter, uint32_t node)
{
    const struct node *old = &rerouter->old->nodes.items[node];
    uint32_t target = rerouter->renumbered[node];
    if (target == NO_ID)
        return;
    add(rerouter, new_node(rerouter, target)->slot, rerouter->column,
        old_value(rerouter, old->slot, INCLUSIVE));
    add_to_root(rerouter, target, amount_into(rerouter, node_top_slot(old), node));
}

/* A call that starts as an old arc does, or at the top if that is NO_ID. */
static void add_call(struct rerouter *rerouter, uint32_t start, uint32_t callee,
                     struct amount amount, bool estimated)
{
    if (start == NO_ID) {
        add_to_root(rerouter, rerouter->renumbered[callee], amount);
        return;
    }
    const struct arc *old = &rerouter->old->arcs.items[start];
    uint32_t at = graph_arc(rerouter->profile, rerouter->renumbered[old->caller],
                            rerouter->renumbered[callee], old->site);
    struct arc *arc = &rerouter->profile->graph.arcs.items[at];
    if (estimated)
        arc->cost = ARC_ESTIMATED;
    add_amount(rerouter, arc->slot, amount);
}

static void carry_arc(struct rerouter *rerouter, uint32_t at)
{
    const struct arc *arc = &rerouter->old->arcs.items[at];
    struct amount amount = amount_into(rerouter, arc->slot, arc->callee);
    bool is_known = arc->cost != ARC_UNKNOWN || rerouter->column == CALLS_COLUMN;
    if (rerouter->renumbered[arc->callee] == NO_ID || amount.inclusive == 0 || !is_known)
        return;
    struct payer_range range = rerouter->payers.ranges[arc->caller];
    if (!range.count)
        add_call(rerouter, at, arc->callee, amount, arc->cost == ARC_ESTIMATED);
    for (size_t i = range.first; i < range.first + range.count; i++) {
        struct payer payer = rerouter->payers.all.items[i];
        add_call(rerouter, payer.arc, arc->callee, fraction_of(amount, payer.fraction), true);
    }
}

static void carry_entry(void *state, uint32_t payer, uint32_t member, double cost)
{
    add_call(state, payer, member, (struct amount){cost, 0}, true);
}

static void carry_instructions(struct rerouter *rerouter)
{
    array_each (each, &rerouter->old->instructions) {
        uint32_t node = rerouter->renumbered[each->node];
        double cost = old_value(rerouter, each->slot, EXCLUSIVE);
        if (node != NO_ID && cost != 0)
            add(rerouter, graph_instruction_slot(rerouter->profile, node, each->instruction),
                rerouter->column + EXCLUSIVE, cost);
    }
}

static void carry_column(struct rerouter *rerouter, uint32_t column)
{
    const struct graph *old = rerouter->old;
    bool is_cost = column != CALLS_COLUMN;
    /* Where arcs know their exclusive cost, that and the rest are each shared by their own weight.
     */
    uint32_t own = is_cost && old->arcs_have_exclusive ? column + EXCLUSIVE : NO_ID;
    rerouter->column = column;
    memset(rerouter->gained, 0, old->nodes.count * sizeof *rerouter->gained);
    add(rerouter, TOTAL_SLOT, column, old_value(rerouter, TOTAL_SLOT, INCLUSIVE));

    payers_find(&rerouter->payers, rerouter->values, own == NO_ID ? column : own, NO_ID);
    for (uint32_t node = 0; is_cost && node < old->nodes.count; node++)
        carry_own_cost(rerouter, node);
    array_each (line, &old->lines)
        if (is_cost && rerouter->renumbered[line->node] != NO_ID)
            add_to_line(rerouter, rerouter->renumbered[line->node], line->place,
                        old_value(rerouter, line->slot, EXCLUSIVE));

    if (is_cost)
        carry_instructions(rerouter);

    if (own != NO_ID)
        payers_find(&rerouter->payers, rerouter->values, column, own);
    for (uint32_t arc = 0; arc < old->arcs.count; arc++)
        carry_arc(rerouter, arc);
    for (uint32_t node = 0; node < old->nodes.count; node++) {
        if (!old->solved)
            carry_inclusive_cost(rerouter, node);
        else if (is_cost && old->nodes.items[node].kind == KIND_CYCLE)
            entries_reroute(&rerouter->payers, node, carry_entry, rerouter);
    }
}

static void carry_values(void *state, const struct values *values, struct tally *tally,
                         uint32_t thread)
{
    struct rerouter *rerouter = state;
    rerouter->values = values;
    rerouter->tally = tally;
    rerouter->thread = thread;
    carry_column(rerouter, CALLS_COLUMN);
    for (size_t metric = 0; metric < rerouter->profile->metrics.count; metric++)
        carry_column(rerouter, column_of(metric, INCLUSIVE));
}

static void keep_visible_nodes(struct rerouter *rerouter, const bool *hidden_procedures,
                               bool *hidden)
{
    for (uint32_t node = 0; node < rerouter->old->nodes.count; node++) {
        const struct node *old = &rerouter->old->nodes.items[node];
        hidden[node] = old->kind != KIND_CYCLE && hidden_procedures[old->procedure];
        rerouter->has_contexts |= old->context != 0;
        rerouter->renumbered[node] = NO_ID;
        if (hidden[node] || old->kind == KIND_CYCLE)
            continue;
        rerouter->renumbered[node] = graph_node(rerouter->profile, old->procedure, old->context);
        new_node(rerouter, rerouter->renumbered[node])->kind = old->kind;
        new_node(rerouter, rerouter->renumbered[node])->estimated = old->estimated;
    }
    array_each (line, &rerouter->old->lines)
        rerouter->has_lines[line->node] = true;
}

struct profile *hide_in_graph(const struct profile *origin, const bool *hidden,
                              const struct progress *progress, struct error *error)
{
    const struct graph *old = &origin->graph;
    struct profile *profile = graph_copy_start(origin);
    bool *hidden_nodes = allocate(old->nodes.count, sizeof *hidden_nodes);
    struct rerouter rerouter = {
        old,
        profile,
        allocate(old->nodes.count, sizeof(uint32_t)),
        hidden_procedure(profile),
        .has_lines = allocate(old->nodes.count, sizeof(bool)),
        .payers = payers_for(old, hidden_nodes),
        .gained = allocate(old->nodes.count, sizeof(double)),
    };
    keep_visible_nodes(&rerouter, hidden, hidden_nodes);
    profile = graph_copy_fill(profile, carry_values, &rerouter, progress, error);
    payers_free(&rerouter.payers);
    free(rerouter.gained);
    free(rerouter.has_lines);
    free(rerouter.renumbered);
    free(hidden_nodes);

    return profile;
}
