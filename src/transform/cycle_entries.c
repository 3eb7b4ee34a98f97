#include "transform/cycle_entries.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/index.h"
#include "model/graph/graph.h"
#include "model/values.h"

#include <math.h>

struct debt {
    uint32_t payer;
    double owed;  /* the call's cost, less the exclusive cost of hidden members that it absorbed */
    double calls; /* the number of redirected calls to visible members */
};

struct debtors {
    const struct payers *payers;
    ARRAY(struct debt) debts;
    struct index index;
};

struct entry {
    uint32_t debt, member;
    double calls;
};

static struct debt *debt_of(struct debtors *debtors, uint32_t payer)
{
    struct debt debt = {.payer = payer};
    uint32_t at = index_lookup(&debtors->index, debtors->debts.items, sizeof debt, &payer,
                               sizeof payer, (uint32_t)debtors->debts.count);
    if (at == debtors->debts.count)
        array_push(&debtors->debts, debt);
    return &debtors->debts.items[at];
}

static void add_debt_to_payers(struct debtors *debtors, uint32_t hidden, double cost)
{
    struct payer_range range = debtors->payers->ranges[hidden];
    for (size_t i = range.first; i < range.first + range.count; i++)
        debt_of(debtors, debtors->payers->all.items[i].arc)->owed +=
            cost * debtors->payers->all.items[i].fraction;
}

static void add_debts_of_member(struct debtors *debtors, uint32_t member)
{
    const struct payers *payers = debtors->payers;
    const struct graph *graph = payers->graph;
    add_debt_to_payers(
        debtors, member,
        -values_get(payers->values, node_top_slot(&graph->nodes.items[member]), payers->column));
    struct ids arcs = buckets_get(&graph->arcs_in, member);
    for (uint32_t a = 0; a < arcs.count; a++) {
        const struct arc *arc = &graph->arcs.items[arcs.at[a]];
        double cost = graph_arc_is_inner(graph, arc)
                          ? 0
                          : values_get(payers->values, arc->slot, payers->column);
        if (payers->hidden[arc->caller])
            add_debt_to_payers(debtors, arc->caller, cost);
        else
            debt_of(debtors, arcs.at[a])->owed += cost;
    }
}

typedef ARRAY(struct entry) entry_list;

static void list_entries(struct debtors *debtors, uint32_t member, entry_list *entries)
{
    const struct payers *payers = debtors->payers;
    struct payer_range range = payers->ranges[member];
    struct ids arcs = buckets_get(&payers->graph->arcs_out, member);
    for (uint32_t a = 0; a < arcs.count; a++) {
        const struct arc *arc = &payers->graph->arcs.items[arcs.at[a]];
        if (!graph_arc_is_inner(payers->graph, arc) || payers->hidden[arc->callee])
            continue;
        double calls = fmax(1, values_get(payers->values, arc->slot, CALLS_COLUMN));
        for (size_t i = range.first; i < range.first + range.count; i++) {
            struct debt *debt = debt_of(debtors, payers->all.items[i].arc);
            struct entry entry = {(uint32_t)(debt - debtors->debts.items), arc->callee,
                                  calls * payers->all.items[i].fraction};
            debt->calls += entry.calls;
            array_push(entries, entry);
        }
    }
}

void entries_reroute(const struct payers *payers, uint32_t cycle,
                     void (*report)(void *state, uint32_t payer, uint32_t member, double cost),
                     void *state)
{
    struct debtors debtors = {.payers = payers};
    entry_list entries = {0};
    struct ids members = buckets_get(&payers->graph->members, cycle);
    for (uint32_t m = 0; m < members.count; m++) {
        if (payers->hidden[members.at[m]]) {
            add_debts_of_member(&debtors, members.at[m]);
            list_entries(&debtors, members.at[m], &entries);
        }
    }
    /* Arcs inside the cycle have no cost, so there is nothing to redirect for them. */
    array_each (entry, &entries) {
        const struct debt *debt = &debtors.debts.items[entry->debt];
        if (debt->owed > 0 && debt->calls > 0)
            report(state, debt->payer, entry->member, debt->owed * entry->calls / debt->calls);
    }
    array_free(&entries);
    array_free(&debtors.debts);
    index_free(&debtors.index);
}
