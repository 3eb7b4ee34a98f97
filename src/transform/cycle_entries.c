#include "transform/cycle_entries.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/index.h"
#include "model/graph/graph.h"
#include "model/values.h"

#include <math.h>

/* The cost that one visible call passes through the cycle's hidden members. It is divided among the
 * visible members by call counts. */
struct payer_cost {
    uint32_t payer;
    /* The call's cost, less its share of the hidden members' exclusive costs and of their calls out
     * of the cycle. */
    double cost;
    double calls; /* the number of redirected calls to visible members */
};

struct redirector {
    const struct payers *payers;
    ARRAY(struct payer_cost) costs;
    struct index index;
};

/* A new call from a payer to a visible member of the cycle. */
struct redirect {
    uint32_t payer_index; /* into redirector.costs */
    uint32_t member;
    double calls;
};

static struct payer_cost *find_or_add_payer(struct redirector *redirector, uint32_t payer)
{
    struct payer_cost payer_cost = {.payer = payer};
    uint32_t at = index_lookup(&redirector->index, redirector->costs.items, sizeof payer_cost,
                               &payer, sizeof payer, (uint32_t)redirector->costs.count);
    if (at == redirector->costs.count)
        array_push(&redirector->costs, payer_cost);
    return &redirector->costs.items[at];
}

static void add_cost_to_payers(struct redirector *redirector, uint32_t hidden, double cost)
{
    struct payer_range range = redirector->payers->ranges[hidden];
    for (size_t i = range.first; i < range.first + range.count; i++)
        find_or_add_payer(redirector, redirector->payers->all.items[i].arc)->cost +=
            cost * redirector->payers->all.items[i].fraction;
}

static void add_costs_of_member(struct redirector *redirector, uint32_t member)
{
    const struct payers *payers = redirector->payers;
    const struct graph *graph = payers->graph;
    add_cost_to_payers(
        redirector, member,
        -values_get(payers->values, node_root_slot(&graph->nodes.items[member]), payers->column));
    struct ids arcs = buckets_get(&graph->arcs_in, member);
    for (uint32_t a = 0; a < arcs.count; a++) {
        const struct arc *arc = &graph->arcs.items[arcs.at[a]];
        double cost = graph_arc_is_recursive(graph, arc)
                          ? 0
                          : values_get(payers->values, arc->slot, payers->column);
        if (payers->hidden[arc->caller])
            add_cost_to_payers(redirector, arc->caller, cost);
        else
            find_or_add_payer(redirector, arcs.at[a])->cost += cost;
    }
}

typedef ARRAY(struct redirect) redirect_list;

static void list_redirects(struct redirector *redirector, uint32_t member, redirect_list *redirects)
{
    const struct payers *payers = redirector->payers;
    struct payer_range range = payers->ranges[member];
    struct ids arcs = buckets_get(&payers->graph->arcs_out, member);
    for (uint32_t a = 0; a < arcs.count; a++) {
        const struct arc *arc = &payers->graph->arcs.items[arcs.at[a]];
        if (!graph_arc_is_recursive(payers->graph, arc) || payers->hidden[arc->callee])
            continue;
        /* An arc without a call count weighs as much as one call. */
        double calls = fmax(1, values_get(payers->values, arc->slot, CALLS_COLUMN));
        for (size_t i = range.first; i < range.first + range.count; i++) {
            struct payer_cost *payer_cost = find_or_add_payer(redirector, payers->all.items[i].arc);
            struct redirect redirect = {(uint32_t)(payer_cost - redirector->costs.items),
                                        arc->callee, calls * payers->all.items[i].fraction};
            payer_cost->calls += redirect.calls;
            array_push(redirects, redirect);
        }
    }
}

void cycle_entries_reroute(const struct payers *payers, uint32_t cycle,
                           void (*report)(void *state, uint32_t payer, uint32_t member,
                                          double cost),
                           void *state)
{
    struct redirector redirector = {.payers = payers};
    redirect_list redirects = {0};
    struct ids members = buckets_get(&payers->graph->members, cycle);
    for (uint32_t m = 0; m < members.count; m++) {
        if (payers->hidden[members.at[m]]) {
            add_costs_of_member(&redirector, members.at[m]);
            list_redirects(&redirector, members.at[m], &redirects);
        }
    }
    array_each (redirect, &redirects) {
        const struct payer_cost *payer_cost = &redirector.costs.items[redirect->payer_index];
        /* This skips a payer that is an arc inside the cycle, since such an arc has no cost. */
        if (payer_cost->cost > 0 && payer_cost->calls > 0)
            report(state, payer_cost->payer, redirect->member,
                   payer_cost->cost * redirect->calls / payer_cost->calls);
    }
    array_free(&redirects);
    array_free(&redirector.costs);
    index_free(&redirector.index);
}
