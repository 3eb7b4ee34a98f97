#include "transform/cycle_entries.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/index.h"
#include "model/graph/graph.h"
#include "model/values.h"

#include <math.h>

struct account {
    uint32_t payer;
    double owed;  /* what it paid for the cycle, less what it now pays for hidden members */
    double calls; /* that it now makes of visible members */
};

struct ledger {
    const struct payers *payers;
    ARRAY(struct account) accounts;
    struct index index;
};

struct entry {
    uint32_t account, member;
    double calls;
};

static struct account *account_of(struct ledger *ledger, uint32_t payer)
{
    struct account account = {.payer = payer};
    uint32_t at = index_lookup(&ledger->index, ledger->accounts.items, sizeof account, &payer,
                               sizeof payer, (uint32_t)ledger->accounts.count);
    if (at == ledger->accounts.count)
        array_push(&ledger->accounts, account);
    return &ledger->accounts.items[at];
}

static void owe(struct ledger *ledger, uint32_t hidden, double cost)
{
    struct payer_range range = ledger->payers->ranges[hidden];
    for (size_t i = range.first; i < range.first + range.count; i++)
        account_of(ledger, ledger->payers->all.items[i].arc)->owed +=
            cost * ledger->payers->all.items[i].fraction;
}

static void book_member(struct ledger *ledger, uint32_t member)
{
    const struct payers *payers = ledger->payers;
    const struct graph *graph = payers->graph;
    owe(ledger, member,
        -values_get(payers->values, node_top_slot(&graph->nodes.items[member]), payers->column));
    struct ids arcs = buckets_get(&graph->arcs_in, member);
    for (uint32_t a = 0; a < arcs.count; a++) {
        const struct arc *arc = &graph->arcs.items[arcs.at[a]];
        double cost = graph_arc_is_inner(graph, arc)
                          ? 0
                          : values_get(payers->values, arc->slot, payers->column);
        if (payers->hidden[arc->caller])
            owe(ledger, arc->caller, cost);
        else
            account_of(ledger, arcs.at[a])->owed += cost;
    }
}

typedef ARRAY(struct entry) entry_list;

static void list_entries(struct ledger *ledger, uint32_t member, entry_list *entries)
{
    const struct payers *payers = ledger->payers;
    struct payer_range range = payers->ranges[member];
    struct ids arcs = buckets_get(&payers->graph->arcs_out, member);
    for (uint32_t a = 0; a < arcs.count; a++) {
        const struct arc *arc = &payers->graph->arcs.items[arcs.at[a]];
        if (!graph_arc_is_inner(payers->graph, arc) || payers->hidden[arc->callee])
            continue;
        double calls = fmax(1, values_get(payers->values, arc->slot, CALLS_COLUMN));
        for (size_t i = range.first; i < range.first + range.count; i++) {
            struct account *account = account_of(ledger, payers->all.items[i].arc);
            struct entry entry = {(uint32_t)(account - ledger->accounts.items), arc->callee,
                                  calls * payers->all.items[i].fraction};
            account->calls += entry.calls;
            array_push(entries, entry);
        }
    }
}

void entries_reroute(const struct payers *payers, uint32_t cycle,
                     void (*report)(void *state, uint32_t payer, uint32_t member, double cost),
                     void *state)
{
    struct ledger ledger = {.payers = payers};
    entry_list entries = {0};
    struct ids members = buckets_get(&payers->graph->members, cycle);
    for (uint32_t m = 0; m < members.count; m++) {
        if (payers->hidden[members.at[m]]) {
            book_member(&ledger, members.at[m]);
            list_entries(&ledger, members.at[m], &entries);
        }
    }
    /* Payers inside the cycle paid nothing for it, and so owe nothing. */
    array_each (entry, &entries) {
        const struct account *account = &ledger.accounts.items[entry->account];
        if (account->owed > 0 && account->calls > 0)
            report(state, account->payer, entry->member,
                   account->owed * entry->calls / account->calls);
    }
    array_free(&entries);
    array_free(&ledger.accounts);
    index_free(&ledger.index);
}
