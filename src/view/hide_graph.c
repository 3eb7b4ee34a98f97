#include "view/hide.h"

#include "model/solve.h"
#include "model/tally.h"
#include "view/payers.h"

/* Carries one table of the origin's values over to the new graph, a column at a time. */
struct rerouter {
    const struct graph *old;
    struct profile *profile;
    uint32_t *renumbered; /* by old node; NO_ID for those that go */
    uint32_t hidden_procedure;
    bool has_contexts;
    bool *has_spots; /* by old node */
    struct payers payers;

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

static void add_to_spot(struct rerouter *rerouter, uint32_t node, struct place place, double cost)
{
    if (cost == 0 || !rerouter->old->spots.count)
        return;
    uint32_t spot = graph_spot(rerouter->profile, node, place);
    add(rerouter, rerouter->profile->graph.spots.items[spot].slot, rerouter->column + EXCLUSIVE,
        cost);
}

/* Where the tree has nodes of its own, only those are roots. */
static void add_to_root(struct rerouter *rerouter, uint32_t node, double value)
{
    if (rerouter->has_contexts == (new_node(rerouter, node)->context != 0))
        add(rerouter, node_top_slot(new_node(rerouter, node)), rerouter->column, value);
}

static void pay_own_cost(struct rerouter *rerouter, const struct node *hidden, struct payer payer)
{
    double cost = payer.part * old_value(rerouter, hidden->slot, EXCLUSIVE);
    if (cost == 0)
        return;
    const struct arc *arc = payer.arc == NO_ID ? NULL : &rerouter->old->arcs.items[payer.arc];
    uint32_t node =
        arc ? rerouter->renumbered[arc->caller]
            : graph_node(rerouter->profile, rerouter->hidden_procedure, hidden->context != 0);
    add(rerouter, new_node(rerouter, node)->slot, rerouter->column + EXCLUSIVE, cost);
    new_node(rerouter, node)->absorbed |= payer.part < 1;
    if (!hidden->context)
        add_to_spot(rerouter, node, arc ? arc->site : (struct place){0}, cost);
    if (!arc && !rerouter->old->solved) {
        add(rerouter, new_node(rerouter, node)->slot, rerouter->column, cost);
        add_to_root(rerouter, node, cost);
    }
}

static void carry_node(struct rerouter *rerouter, uint32_t node)
{
    const struct node *old = &rerouter->old->nodes.items[node];
    uint32_t target = rerouter->renumbered[node];
    if (target != NO_ID && !rerouter->old->solved) {
        add(rerouter, new_node(rerouter, target)->slot, rerouter->column,
            old_value(rerouter, old->slot, INCLUSIVE));
        add_to_root(rerouter, target, old_value(rerouter, node_top_slot(old), INCLUSIVE));
    }
    if (rerouter->column == CALLS_COLUMN)
        return;
    if (target != NO_ID) {
        double own = old_value(rerouter, old->slot, EXCLUSIVE);
        add(rerouter, new_node(rerouter, target)->slot, rerouter->column + EXCLUSIVE, own);
        if (!rerouter->has_spots[node] && !old->context)
            add_to_spot(rerouter, target, (struct place){0}, own);
    }
    struct payer_run run = rerouter->payers.runs[node];
    for (size_t i = run.first; i < run.first + run.count; i++)
        pay_own_cost(rerouter, old, rerouter->payers.all.items[i]);
}

/* An arc into a hidden node goes away, unless it pays for a cycle that stays: then it leads to the
 * member that pays for the hidden one. */
static uint32_t new_callee(const struct rerouter *rerouter, const struct arc *arc)
{
    const struct graph *old = rerouter->old;
    struct payer_run run = rerouter->payers.runs[arc->callee];
    if (!run.count || graph_arc_is_inner(old, arc))
        return rerouter->renumbered[arc->callee];
    uint32_t payer = rerouter->payers.all.items[run.first].arc;
    bool stays = payer != NO_ID && old->nodes.items[old->arcs.items[payer].caller].unit ==
                                       old->nodes.items[arc->callee].unit;
    return stays ? rerouter->renumbered[old->arcs.items[payer].caller] : NO_ID;
}

static void add_to_arc(struct rerouter *rerouter, const struct arc *start, uint32_t callee,
                       double value, bool estimated)
{
    uint32_t at =
        graph_arc(rerouter->profile, rerouter->renumbered[start->caller], callee, start->site);
    struct arc *arc = &rerouter->profile->graph.arcs.items[at];
    if (estimated)
        arc->cost = ARC_ESTIMATED;
    add(rerouter, arc->slot, rerouter->column, value);
}

static void carry_arc(struct rerouter *rerouter, const struct arc *arc)
{
    uint32_t callee = new_callee(rerouter, arc);
    double value = old_value(rerouter, arc->slot, INCLUSIVE);
    if (callee == NO_ID || value == 0)
        return;
    struct payer_run run = rerouter->payers.runs[arc->caller];
    if (!run.count)
        add_to_arc(rerouter, arc, callee, value, arc->cost == ARC_ESTIMATED);
    for (size_t i = run.first; i < run.first + run.count; i++) {
        struct payer payer = rerouter->payers.all.items[i];
        if (payer.arc == NO_ID)
            add_to_root(rerouter, callee, payer.part * value);
        else
            add_to_arc(rerouter, &rerouter->old->arcs.items[payer.arc], callee, payer.part * value,
                       true);
    }
}

static void carry_column(struct rerouter *rerouter, uint32_t column)
{
    const struct graph *old = rerouter->old;
    rerouter->column = column;
    payers_find(&rerouter->payers, rerouter->values, column);
    add(rerouter, TOTAL_SLOT, column, old_value(rerouter, TOTAL_SLOT, INCLUSIVE));
    for (uint32_t node = 0; node < old->nodes.count; node++)
        carry_node(rerouter, node);
    array_each (arc, &old->arcs)
        carry_arc(rerouter, arc);
    array_each (spot, &old->spots)
        if (column != CALLS_COLUMN && rerouter->renumbered[spot->node] != NO_ID)
            add_to_spot(rerouter, rerouter->renumbered[spot->node], spot->place,
                        old_value(rerouter, spot->slot, EXCLUSIVE));
}

static void carry_values(struct rerouter *rerouter, const struct values *values,
                         struct tally *tally, uint32_t thread)
{
    rerouter->values = values;
    rerouter->tally = tally;
    rerouter->thread = thread;
    carry_column(rerouter, CALLS_COLUMN);
    for (size_t metric = 0; metric < rerouter->profile->metrics.count; metric++)
        carry_column(rerouter, column_of(metric, INCLUSIVE));
}

static bool carry_all(struct rerouter *rerouter, const struct profile *origin,
                      const struct progress *progress, struct error *error)
{
    const struct threads *threads = &origin->threads;
    struct tally tally = {0};
    carry_values(rerouter, &origin->values, &tally, 0);
    rerouter->profile->threads.count = 1;
    tally_commit(&tally, rerouter->profile, NULL);
    rerouter->profile->threads.count = threads->count;

    for (uint32_t thread = 0; threads->reader && thread < threads->count && !failed(error);
         thread++) {
        struct values values = {0};
        if (!progress_report(progress, "hiding", (double)thread / threads->count))
            fail(error, "stopped");
        else if (threads->reader->read_thread(threads->state, thread, &values, error))
            carry_values(rerouter, &values, &tally, thread);
        values_free(&values);
    }
    tally_commit_threads(&tally, rerouter->profile);
    return !failed(error);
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
    array_each (spot, &rerouter->old->spots)
        rerouter->has_spots[spot->node] = true;
}

struct profile *hide_in_graph(const struct profile *origin, const bool *hidden,
                              const struct progress *progress, struct error *error)
{
    const struct graph *old = &origin->graph;
    struct profile *profile = profile_derive(origin);
    profile->graph.counts_self_calls = old->counts_self_calls;
    bool *hidden_nodes = allocate(old->nodes.count, sizeof *hidden_nodes);
    struct rerouter rerouter = {
        old,
        profile,
        allocate(old->nodes.count, sizeof(uint32_t)),
        hidden_procedure(profile),
        .has_spots = allocate(old->nodes.count, sizeof(bool)),
        .payers = payers_for(old, hidden_nodes),
    };
    keep_visible_nodes(&rerouter, hidden, hidden_nodes);
    bool done = carry_all(&rerouter, origin, progress, error);
    if (done && old->solved)
        graph_solve(profile, ARCS_ARE_MEASURED);
    payers_free(&rerouter.payers);
    free(rerouter.has_spots);
    free(rerouter.renumbered);
    free(hidden_nodes);
    if (!done) {
        profile_free(profile);
        return NULL;
    }
    profile_finish(profile);
    return profile;
}
