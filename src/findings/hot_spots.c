#include "findings/hot_spots.h"

#include "analysis/attribution.h"
#include "analysis/teams.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "classify/classifier.h"
#include "findings/places.h"
#include "model/profile.h"
#include "study/own_instructions.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_HOT_SPOTS = 3 };

/* A procedure's cost in one activity, on the average member of the team that has most of it. The
 * fields before `cost` are its identity. */
struct candidate {
    uint32_t procedure, activity;
    double cost;
};

typedef ARRAY(struct candidate) candidate_list;

static int by_cost(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    return a->cost != b->cost ? ORDER(fabs(b->cost), fabs(a->cost))
                              : ORDER(a->procedure, b->procedure);
}

/* Other activities have findings of their own, unless the metric is no time. */
static bool counts_as_computing(const struct inquiry *inquiry, const struct cost_item *item)
{
    return inquiry_is_named(inquiry, item->procedure) &&
           !inquiry->summary->profile->procedures.items[item->procedure].is_runtime &&
           (!inquiry->table->is_time_like ||
            (item_class(item) == CLASS_WORK &&
             (item->activity == ACTIVITY_COMPUTE || item->activity >= KNOWN_ACTIVITIES)));
}

/* One stage of a pipeline may set the run's length, and yet be little of the sum over all threads.
 */
static candidate_list list_candidates(const struct inquiry *inquiry)
{
    const struct attribution *table = inquiry->table;
    candidate_list candidates = {0};
    candidate_list in_team = {0};
    struct index index = {0};
    for (uint32_t team = 0; team < inquiry->account->teams.count; team++) {
        struct index in_team_index = {0};
        in_team.count = 0;
        for (size_t at = 0; at < table->items.count; at++) {
            const struct cost_item *item = &table->items.items[at];
            double mean = extremes_of(&inquiry->account->teams.items[team].members,
                                      attribution_row(table, table->costs, at))
                              .mean;
            if (mean == 0 || !counts_as_computing(inquiry, item))
                continue;
            struct candidate new = {item->procedure, item->activity, 0};
            uint32_t position = index_intern(&in_team_index, &in_team, &new, cost);
            in_team.items[position].cost += mean;
        }
        array_each (each, &in_team) {
            uint32_t position = index_intern(&index, &candidates, each, cost);
            if (each->cost > candidates.items[position].cost)
                candidates.items[position] = *each;
        }
        index_free(&in_team_index);
    }
    index_free(&index);
    array_free(&in_team);
    array_sort(&candidates, by_cost);
    return candidates;
}

/* The library routine that most of it is in, if there is one. */
static struct library_call find_library(const struct inquiry *inquiry, struct item_filter filter,
                                        const id_list *workers, double cost)
{
    const struct attribution *table = inquiry->table;
    double *by_item = allocate(table->items.count, sizeof *by_item);
    for (size_t at = 0; at < table->items.count; at++)
        if (table->items.items[at].routine && item_passes(filter, &table->items.items[at]))
            by_item[at] = table->items.items[at].sum;
    struct library_call call =
        inquiry_call(inquiry, largest_of(by_item, table->items.count), workers, NO_ID);
    free(by_item);
    return call.cost >= SUBSTANTIAL * cost ? call : (struct library_call){0};
}

/* Whether the serial finding names it already, so that a hot spot would say nothing new. */
static bool is_serial(const struct inquiry *inquiry, const struct candidate *candidate)
{
    double waiting = 0;
    array_each (delay, &inquiry->account->delays)
        if (delay->is_serial &&
            inquiry->table->items.items[delay->cause].procedure == candidate->procedure)
            waiting +=
                delay->waiting / (double)inquiry->account->teams.items[delay->team].members.count;
    return waiting >= MOST * candidate->cost &&
           waiting >= WORTH_TELLING * inquiry->table->own_length;
}

/* The members of the teams that have about as much of it as any. */
static id_list list_workers(const struct inquiry *inquiry, const struct candidate *candidate)
{
    id_list workers = {0};
    double *costs = attribution_by_worker(
        inquiry->table, inquiry->table->costs,
        (struct item_filter){0, candidate->activity + 1, .procedure = candidate->procedure});
    array_each (team, &inquiry->account->teams) {
        bool runs_it = extremes_of(&team->members, costs).mean >= MOST * candidate->cost;
        for (size_t at = 0; runs_it && at < team->members.count; at++)
            array_push(&workers, team->members.items[at]);
    }
    free(costs);
    return workers;
}

static bool tell(const struct inquiry *inquiry, const struct candidate *candidate,
                 const id_list *workers)
{
    const struct attribution *table = inquiry->table;
    uint32_t count = table->columns == 1 ? inquiry->summary->workers : (uint32_t)workers->count;
    struct item_filter filter =
        inquiry_filter_for(inquiry, candidate->procedure, candidate->activity);
    double cost = inquiry_costs(inquiry, workers, filter).mean;
    if (!attribution_matters(table, cost, count) || is_serial(inquiry, candidate))
        return false;

    struct finding finding = inquiry_finding(inquiry, FINDING_HOTSPOT, FORM_HOT_SPOT, cost);
    struct hot_place hot = places_hottest(table, filter, NO_ID);
    double sum = 0;
    array_each (item, &table->items)
        sum += item_passes(filter, item) ? item->sum : 0;
    double from_caller;
    uint32_t caller = places_main_caller(table, filter, &from_caller);
    finding.urgency = IS_WORK;
    finding.evidence = inquiry_evidence(inquiry, EVIDENCE_LINES, filter, workers, NO_ID);
    finding.procedure = candidate->procedure;
    finding.place = hot.place;
    finding.thread =
        count == 1 && table->columns > 1 ? attribution_thread(table, workers->items[0]) : NO_ID;
    finding.hot = (struct hot_spot){
        cost,
        count,
        from_caller >= MOST ? caller : NO_PROCEDURE,
        from_caller < NEARLY_ALL,
        !classifier_may_be_own(table->ledger->classifier, candidate->procedure),
        find_library(inquiry, filter, workers, cost),
        hot.kind,
        /* Lines are known only for all threads together. */
        hot.cost <= (1 + NEGLIGIBLE) * sum && cost * count >= (1 - NEGLIGIBLE / 4) * sum
            ? fmin(cost, hot.cost / count)
            : 0,
        .vector_share = NAN,
        {NAN, false}};
    filter.only_own_code = true;
    if (inquiry_costs(inquiry, workers, filter).mean >= SUBSTANTIAL * cost) {
        if (table->is_time_like)
            finding.hot.vector_share =
                own_vector_share(table->run, table->ledger, candidate->procedure);
        finding.hot.misses = own_miss_rate(table->run, table->ledger, candidate->procedure);
    }
    inquiry_tell(inquiry, finding);
    return true;
}

/* In a difference of two profiles, a share is of what was added and taken away together. */
static void tell_signed(const struct inquiry *inquiry, const candidate_list *candidates)
{
    double moved = inquiry->summary->added + inquiry->summary->taken;
    for (size_t at = 0; at < candidates->count && at < 2 * (size_t)MOST_HOT_SPOTS; at++) {
        const struct candidate *each = &candidates->items[at];
        if (fabs(each->cost) < WORTH_TELLING * moved)
            break;
        struct item_filter filter = inquiry_filter_for(inquiry, each->procedure, each->activity);
        inquiry_tell(
            inquiry,
            (struct finding){FINDING_HOTSPOT, FORM_SIGNED_COST, IS_WORK, fabs(each->cost) / moved,
                             NAN, each->procedure, .thread = NO_ID, .hot.cost = each->cost,
                             .evidence = inquiry_evidence(inquiry, EVIDENCE_LINES, filter,
                                                          &inquiry->account->critical, NO_ID)});
    }
}

void hot_spots_find(const struct inquiry *inquiry)
{
    if (inquiry->summary->gpu.is_the_metric)
        return;
    candidate_list candidates = list_candidates(inquiry);
    if (inquiry->summary->taken > 0)
        tell_signed(inquiry, &candidates);
    size_t told = 0;
    array_each (candidate, &candidates) {
        if (told == MOST_HOT_SPOTS || inquiry->summary->taken > 0 || !(candidate->cost > 0) ||
            candidate->cost < WORTH_TELLING * inquiry->table->own_length ||
            candidate->cost < NEGLIGIBLE * inquiry->table->length)
            break;
        id_list workers = list_workers(inquiry, candidate);
        told += tell(inquiry, candidate, &workers);
        array_free(&workers);
    }
    array_free(&candidates);
}
