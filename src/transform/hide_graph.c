/* A hidden node's cost moves to the visible calls into it, its *payers*, in proportion to their
 * costs.
 *
 *   a's calls to h cost 30, and b's cost 10. h costs 8 itself, and 32 in its arc to c.
 *   With h hidden, a pays 3/4 and b 1/4 (payers.c). So a's own cost grows by 6 and b's by 2,
 *   and there are new arcs a > c of 24 and b > c of 8, marked as estimates.
 *   The inclusive costs of a, b and c stay as they were.
 *
 * A *junction* (payers.h) is a hidden node that stays in the graph to carry the calls that pass
 * through it. Its exclusive cost, and the cost that it absorbs from hidden callees, still moves to
 * its payers. So all exclusive costs are the same as without junctions.
 */
#include "transform/hide_graph.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "model/graph/graph.h"
#include "model/profile.h"
#include "model/tally.h"
#include "model/threads/thread_store.h"
#include "model/values.h"
#include "transform/cycle_entries.h"
#include "transform/graph_copy.h"
#include "transform/payers.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Copies one table of the origin's values to the new graph, a column at a time. */
struct rerouter {
    const struct graph *old;
    struct profile *profile;
    uint32_t *renumbered; /* by old node: its new node, or NO_ID if it is removed */
    uint32_t hidden_procedure;
    bool has_contexts; /* the graph has separate nodes for the tree view */
    /* The sum of all threads has been rerouted. A single thread must not change which existing
     * nodes and arcs are marked as estimates. */
    bool sum_is_done;
    bool *has_lines; /* by old node */
    struct payers payers;
    double *absorbed_cost; /* by old node: the hidden cost that it has absorbed in this column */

    const struct values *values;
    struct tally *tally;
    uint32_t thread;
    uint32_t column; /* the calls, or a metric's inclusive side */
};

static void add_cell(struct rerouter *rerouter, uint32_t slot, uint32_t column, double value)
{
    if (value != 0 && rerouter->tally)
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
    uint32_t line = graph_intern_line(rerouter->profile, node, place);
    add_cell(rerouter, rerouter->profile->graph.lines.items[line].slot,
             rerouter->column + EXCLUSIVE, cost);
}

/* The cost of an arc or a root in one metric, or its call count. */
struct amount {
    double inclusive, exclusive;
};

static struct amount scale_amount(struct amount amount, double fraction)
{
    return (struct amount){fraction * amount.inclusive, fraction * amount.exclusive};
}

/* The amount of an old arc into a node, or of the node's root slot. The exclusive amount is 0
 * unless arcs have exclusive costs. It then includes a share of the hidden cost that the node has
 * absorbed. */
static struct amount amount_into(const struct rerouter *rerouter, uint32_t slot, uint32_t node)
{
    struct amount amount = {old_value(rerouter, slot, INCLUSIVE), 0};
    double total = old_value(rerouter, rerouter->old->nodes.items[node].slot, INCLUSIVE);
    if (rerouter->column != CALLS_COLUMN && rerouter->old->arcs_have_exclusive)
        amount.exclusive =
            old_value(rerouter, slot, EXCLUSIVE) +
            (total > 0 ? rerouter->absorbed_cost[node] * fmin(1, amount.inclusive / total) : 0);
    return amount;
}

static void add_amount(struct rerouter *rerouter, uint32_t slot, struct amount amount)
{
    add_cell(rerouter, slot, rerouter->column, amount.inclusive);
    add_cell(rerouter, slot, rerouter->column + EXCLUSIVE, amount.exclusive);
}

/* If the graph has separate nodes for the tree view, only those can be roots. */
static void add_to_root(struct rerouter *rerouter, uint32_t node, struct amount amount)
{
    if (rerouter->has_contexts == (new_node(rerouter, node)->context != 0))
        add_amount(rerouter, node_root_slot(new_node(rerouter, node)), amount);
}

/* Adds one payer's fraction of a hidden node's exclusive cost to the node that makes that call. If
 * the payer is no call, because the hidden node is a root, the procedure "<hidden>" gets the cost.
 */
static void move_cost_to_payer(struct rerouter *rerouter, const struct node *hidden,
                               struct payer payer, double total)
{
    double cost = payer.fraction * total;
    if (cost == 0)
        return;
    const struct arc *arc = payer.arc == NO_ID ? NULL : &rerouter->old->arcs.items[payer.arc];
    if (arc)
        rerouter->absorbed_cost[arc->caller] += cost;
    /* A junction passes what it has absorbed on to its own payers, in move_own_cost. */
    if (arc && rerouter->payers.is_junction[arc->caller])
        return;
    uint32_t node = arc ? rerouter->renumbered[arc->caller]
                        : graph_intern_node(rerouter->profile, rerouter->hidden_procedure,
                                            hidden->context != 0);
    add_cell(rerouter, new_node(rerouter, node)->slot, rerouter->column + EXCLUSIVE, cost);
    /* If the caller has several incoming arcs with measured exclusive costs, each gets only an
     * estimated share of this cost. */
    bool is_shared = arc && rerouter->old->arcs_have_exclusive &&
                     buckets_get(&rerouter->old->arcs_in, arc->caller).count > 1;
    if (!rerouter->sum_is_done)
        new_node(rerouter, node)->includes_hidden_cost |=
            is_shared || rerouter->payers.is_junction[hidden - rerouter->old->nodes.items] ||
            (payer.fraction < 1 && !rerouter->old->arcs_have_exclusive);
    if (!hidden->context)
        add_to_line(rerouter, node, arc ? arc->site : (struct place){0}, cost);
    if (!arc && !rerouter->old->solved) {
        add_cell(rerouter, new_node(rerouter, node)->slot, rerouter->column, cost);
        add_to_root(rerouter, node, (struct amount){cost, cost});
    }
}

/* Moves a node's exclusive cost to its new node or to its payers. For a junction, this must run
 * after the hidden nodes below it. */
static void move_own_cost(struct rerouter *rerouter, uint32_t node)
{
    const struct node *old = &rerouter->old->nodes.items[node];
    uint32_t target = rerouter->renumbered[node];
    double own = old_value(rerouter, old->slot, EXCLUSIVE);
    struct payer_range range = rerouter->payers.ranges[node];
    if (rerouter->payers.is_junction[node]) {
        own = rerouter->absorbed_cost[node] += own;
        range = rerouter->payers.junction_ranges[node];
    } else if (target != NO_ID) {
        add_cell(rerouter, new_node(rerouter, target)->slot, rerouter->column + EXCLUSIVE, own);
        if (!rerouter->has_lines[node] && !old->context)
            add_to_line(rerouter, target, (struct place){0}, own);
    }
    for (size_t i = range.first;
         i < range.first + range.count && meter_step(&rerouter->profile->meter, 1); i++)
        move_cost_to_payer(rerouter, old, rerouter->payers.all.items[i], own);
}

/* Copies a node's inclusive cost or calls, and its root slot. This is needed only if the new graph
 * will not be solved, since solving computes them. */
static void copy_inclusive_cost(struct rerouter *rerouter, uint32_t node)
{
    const struct node *old = &rerouter->old->nodes.items[node];
    uint32_t target = rerouter->renumbered[node];
    if (target == NO_ID)
        return;
    add_cell(rerouter, new_node(rerouter, target)->slot, rerouter->column,
             old_value(rerouter, old->slot, INCLUSIVE));
    add_to_root(rerouter, target, amount_into(rerouter, node_root_slot(old), node));
}

/* Adds `amount` to the new arc that leads from the caller and site of `old_arc` to the old node
 * `callee`. If `old_arc` is NO_ID, the amount goes to the callee's root slot. */
static void add_call(struct rerouter *rerouter, uint32_t old_arc, uint32_t callee,
                     struct amount amount, bool estimated)
{
    if (old_arc == NO_ID) {
        add_to_root(rerouter, rerouter->renumbered[callee], amount);
        return;
    }
    const struct arc *old = &rerouter->old->arcs.items[old_arc];
    size_t arcs_before = rerouter->profile->graph.arcs.count;
    uint32_t at = graph_intern_arc(rerouter->profile, rerouter->renumbered[old->caller],
                                   rerouter->renumbered[callee], old->site);
    struct arc *arc = &rerouter->profile->graph.arcs.items[at];
    bool is_new = at == arcs_before;
    if (estimated && (!rerouter->sum_is_done || is_new))
        arc->cost = ARC_ESTIMATED;
    add_amount(rerouter, arc->slot, amount);
}

/* Returns the fraction of an arc into a junction that belongs to the junction's callees. The rest
 * is exclusive cost, which has moved to the payers. */
static double pass_through_fraction(const struct rerouter *rerouter, const struct arc *arc)
{
    if (arc->caller == arc->callee)
        return 0;
    double total = old_value(rerouter, rerouter->old->nodes.items[arc->callee].slot, INCLUSIVE);
    const double rounding = 1e-12;
    double fraction = total != 0 ? 1 - rerouter->absorbed_cost[arc->callee] / total : 1;
    return fabs(fraction) > rounding ? fraction : 0;
}

/* Copies an arc into a visible node or a junction. If the arc's caller is hidden, each of the
 * caller's payers gets a share of it. */
static void copy_arc(struct rerouter *rerouter, uint32_t at)
{
    const struct arc *arc = &rerouter->old->arcs.items[at];
    struct amount amount = amount_into(rerouter, arc->slot, arc->callee);
    bool enters_junction = rerouter->payers.is_junction[arc->callee];
    if (enters_junction)
        amount = scale_amount(amount, pass_through_fraction(rerouter, arc));
    bool is_known = arc->cost != ARC_UNKNOWN || rerouter->column == CALLS_COLUMN;
    if (rerouter->renumbered[arc->callee] == NO_ID || amount.inclusive == 0 || !is_known)
        return;
    struct payer_range range = rerouter->payers.ranges[arc->caller];
    if (!range.count)
        add_call(rerouter, at, arc->callee, amount, enters_junction || arc->cost == ARC_ESTIMATED);
    for (size_t i = range.first;
         i < range.first + range.count && meter_step(&rerouter->profile->meter, 1); i++) {
        struct payer payer = rerouter->payers.all.items[i];
        add_call(rerouter, payer.arc, arc->callee, scale_amount(amount, payer.fraction), true);
    }
}

static void add_redirected_call(void *state, uint32_t payer, uint32_t member, double cost)
{
    add_call(state, payer, member, (struct amount){cost, 0}, true);
}

static bool is_shown(const struct rerouter *rerouter, uint32_t node)
{
    return rerouter->renumbered[node] != NO_ID && !rerouter->payers.is_junction[node];
}

static void copy_instructions(struct rerouter *rerouter)
{
    array_each (instruction, &rerouter->old->instructions) {
        uint32_t node = rerouter->renumbered[instruction->node];
        double cost = old_value(rerouter, instruction->slot, EXCLUSIVE);
        if (is_shown(rerouter, instruction->node) && cost != 0 &&
            meter_step(&rerouter->profile->meter, 1))
            add_cell(rerouter,
                     graph_instruction_slot(rerouter->profile, node, instruction->instruction),
                     rerouter->column + EXCLUSIVE, cost);
    }
}

static void copy_column(struct rerouter *rerouter, uint32_t column)
{
    const struct graph *old = rerouter->old;
    bool is_cost = column != CALLS_COLUMN;
    /* If arcs have a measured exclusive cost, a hidden node's exclusive cost is divided in
     * proportion to it. The node's calls are then divided in proportion to the rest of each arc's
     * cost. */
    uint32_t exclusive_column = is_cost && old->arcs_have_exclusive ? column + EXCLUSIVE : NO_ID;
    rerouter->column = column;
    memset(rerouter->absorbed_cost, 0, old->nodes.count * sizeof *rerouter->absorbed_cost);
    add_cell(rerouter, TOTAL_SLOT, column, old_value(rerouter, TOTAL_SLOT, INCLUSIVE));

    if (!payers_find(&rerouter->payers, rerouter->values,
                     exclusive_column == NO_ID ? column : exclusive_column, NO_ID))
        return;
    for (uint32_t i = 0;
         is_cost && i < old->nodes.count && meter_step(&rerouter->profile->meter, 1); i++)
        move_own_cost(rerouter, rerouter->payers.components.order[i]);
    array_each (line, &old->lines)
        if (is_cost && is_shown(rerouter, line->node) && meter_step(&rerouter->profile->meter, 1))
            add_to_line(rerouter, rerouter->renumbered[line->node], line->place,
                        old_value(rerouter, line->slot, EXCLUSIVE));

    if (is_cost)
        copy_instructions(rerouter);

    if (exclusive_column != NO_ID &&
        !payers_find(&rerouter->payers, rerouter->values, column, exclusive_column))
        return;
    for (uint32_t arc = 0; arc < old->arcs.count && meter_step(&rerouter->profile->meter, 1); arc++)
        copy_arc(rerouter, arc);
    for (uint32_t node = 0; node < old->nodes.count && meter_step(&rerouter->profile->meter, 1);
         node++) {
        if (!old->solved)
            copy_inclusive_cost(rerouter, node);
        else if (is_cost && old->nodes.items[node].kind == KIND_CYCLE)
            cycle_entries_reroute(&rerouter->payers, node, add_redirected_call, rerouter);
    }
}

static void copy_values(void *state, const struct values *values, struct tally *tally,
                        uint32_t thread)
{
    struct rerouter *rerouter = state;
    rerouter->values = values;
    rerouter->tally = tally;
    rerouter->thread = thread;
    copy_column(rerouter, CALLS_COLUMN);
    for (size_t metric = 0; metric < rerouter->profile->metrics.count; metric++)
        copy_column(rerouter, column_index(metric, INCLUSIVE));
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
        rerouter->renumbered[node] =
            graph_intern_node(rerouter->profile, old->procedure, old->context);
        struct node *copy = new_node(rerouter, rerouter->renumbered[node]);
        copy->kind = old->kind;
        copy->estimated = old->estimated;
        copy->includes_hidden_cost = old->includes_hidden_cost;
    }
    array_each (line, &rerouter->old->lines)
        rerouter->has_lines[line->node] = true;
}

static bool calls_any(const struct graph *graph, uint32_t caller, const bool *marked)
{
    struct ids arcs = buckets_get(&graph->arcs_out, caller);
    for (uint32_t a = 0; a < arcs.count; a++)
        if (marked[graph->arcs.items[arcs.at[a]].callee])
            return true;
    return false;
}

/* Adds a node for each junction that leads to a visible procedure. */
static void add_junctions(struct rerouter *rerouter)
{
    const struct graph *old = rerouter->old;
    struct profile *profile = rerouter->profile;
    bool *reaches_visible = allocate(old->nodes.count, sizeof *reaches_visible);
    for (uint32_t i = 0; i < old->nodes.count; i++) {
        uint32_t node = rerouter->payers.components.order[i];
        /* A member of a cycle is assumed to lead to a visible procedure. */
        reaches_visible[node] = rerouter->renumbered[node] != NO_ID || graph_in_cycle(old, node) ||
                                calls_any(old, node, reaches_visible);
        if (!reaches_visible[node] || !rerouter->payers.is_junction[node])
            continue;
        const char *name =
            profile_text(profile, profile->procedures.items[old->nodes.items[node].procedure].name);
        struct procedure junction = {profile_intern(profile, "<hidden calls>"),
                                     .variant = hash_bytes(name, strlen(name))};
        rerouter->renumbered[node] = graph_append_node(profile, junction);
        new_node(rerouter, rerouter->renumbered[node])->is_junction = true;
    }
    free(reaches_visible);
}

/* A thread may need a node, arc or line that the sum does not, for example if a hidden procedure is
 * a root in that thread alone. Threads are rerouted later, when the graph can no longer grow. So
 * this reroutes a dummy cost in every slot, which creates all that a thread can need. */
static void add_spare_slots(struct rerouter *rerouter)
{
    struct graph *graph = &rerouter->profile->graph;
    struct values dummy_values = {0};
    struct cell_sums cells = {0};
    for (uint32_t slot = 0;
         slot <= rerouter->old->slot_count && meter_step(&rerouter->profile->meter, 1); slot++) {
        cell_sums_add(&cells, CALLS_COLUMN, 1);
        cell_sums_add(&cells, column_index(0, INCLUSIVE), 2);
        cell_sums_add(&cells, column_index(0, EXCLUSIVE), 1);
        cell_sums_put(&cells, &dummy_values, slot);
    }
    rerouter->sum_is_done = true;
    rerouter->values = &dummy_values;
    rerouter->tally = NULL;
    graph->first_spare_slot = graph->slot_count + 1;
    copy_column(rerouter, CALLS_COLUMN);
    copy_column(rerouter, column_index(0, INCLUSIVE));
    graph->spare_slot_count = graph->slot_count + 1 - graph->first_spare_slot;
    graph->keeps_indexes = true;
    cell_sums_free(&cells);
    values_free(&dummy_values);
}

/* Copies one thread when it is first read. This cannot fail: a graph's threads are in memory, and
 * add_spare_slots has created every slot that a thread can need. */
static void reroute_thread(void *state, uint32_t thread, struct thread_store *store)
{
    struct rerouter *rerouter = state;
    struct error error = {0};
    uint32_t slots = rerouter->profile->graph.slot_count;
    graph_copy_thread(rerouter->profile->origin, thread, copy_values, rerouter, store, &error);
    assert(!failed(&error) && profile_is_ok(rerouter->profile) &&
           rerouter->profile->graph.slot_count == slots);
    (void)slots;
}

static void rerouter_free(void *state)
{
    struct rerouter *rerouter = state;
    free(rerouter->payers.hidden);
    payers_free(&rerouter->payers);
    free(rerouter->absorbed_cost);
    free(rerouter->has_lines);
    free(rerouter->renumbered);
    free(rerouter);
}

struct profile *hide_in_graph(const struct profile *origin, const bool *hidden,
                              const struct progress *progress, struct error *error)
{
    const struct graph *old = &origin->graph;
    struct profile *profile = graph_copy_start(origin, progress, "hiding");
    bool *hidden_nodes = allocate(old->nodes.count, sizeof *hidden_nodes);
    struct rerouter *rerouter = allocate(1, sizeof *rerouter);
    *rerouter = (struct rerouter){
        old,
        profile,
        allocate(old->nodes.count, sizeof(uint32_t)),
        profile_hidden_procedure(profile),
        .has_lines = allocate(old->nodes.count, sizeof(bool)),
        .payers = payers_for(old, hidden_nodes, &profile->meter),
        .absorbed_cost = allocate(old->nodes.count, sizeof(double)),
    };
    keep_visible_nodes(rerouter, hidden, hidden_nodes);
    payers_choose_junctions(&rerouter->payers, &origin->values, origin->threads.count);
    add_junctions(rerouter);
    graph_copy_sum(profile, copy_values, rerouter);

    /* Rerouting a thread on demand reads the origin later. That is safe only if the origin is a
     * loaded profile, since an intermediate one is freed. */
    if (origin->threads.reader && !origin->origin) {
        add_spare_slots(rerouter);
        thread_store_defer(&profile->threads,
                           (struct thread_maker){reroute_thread, rerouter_free, rerouter});
        return graph_copy_finish(profile, error);
    }
    graph_copy_threads(profile, copy_values, rerouter);
    profile = graph_copy_finish(profile, error);
    rerouter_free(rerouter);
    return profile;
}
