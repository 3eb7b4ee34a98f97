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

enum { MAX_HOT_SPOTS = 3 };

/* A procedure's cost in one activity, on the average member of the team that has most of it. The
 * fields before `cost` are its hash key. */
struct candidate {
    uint32_t procedure, activity;
    double cost;
};

typedef ARRAY(struct candidate) candidate_list;

static int by_cost(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    return a->cost != b->cost ? COMPARE(fabs(b->cost), fabs(a->cost))
                              : COMPARE(a->procedure, b->procedure);
}

/* In a time-like metric, the built-in activities other than compute have findings of their own. */
static bool may_be_hot_spot(const struct detector *detector, const struct cost_item *item)
{
    return detector_is_named(detector, item->procedure) &&
           !detector->summary->profile->procedures.items[item->procedure].is_runtime &&
           (!detector->table->is_time_like ||
            (item_class(item) == CLASS_WORK &&
             (item->activity == ACTIVITY_COMPUTE || item->activity >= BUILTIN_ACTIVITY_COUNT)));
}

/* Each team is searched alone: one stage of a pipeline may limit the run, yet be small overall. */
static candidate_list list_candidates(const struct detector *detector)
{
    const struct attribution *table = detector->table;
    candidate_list candidates = {0};
    candidate_list in_team = {0};
    struct index index = {0};
    array_each (team, &detector->account->teams) {
        struct index in_team_index = {0};
        in_team.count = 0;
        for (size_t at = 0; at < table->items.count; at++) {
            const struct cost_item *item = item_at(table, at);
            double mean = worker_stats(&team->members, item_costs(table, at)).mean;
            if (mean == 0 || !may_be_hot_spot(detector, item))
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

/* Returns the costliest library routine in a hot spot, if that is a substantial part of it. */
static struct library_call find_library(const struct detector *detector, struct item_filter filter,
                                        const id_list *workers, double cost)
{
    const struct attribution *table = detector->table;
    double *by_item = allocate(table->items.count, sizeof *by_item);
    for (size_t at = 0; at < table->items.count; at++)
        if (item_at(table, at)->routine && item_passes(filter, item_at(table, at)))
            by_item[at] = item_at(table, at)->sum;
    struct library_call call =
        detector_call(detector, index_of_max(by_item, table->items.count), workers, NO_ID);
    free(by_item);
    return call.cost >= SUBSTANTIAL * cost ? call : (struct library_call){0};
}

/* Whether a finding of serial work already names the procedure, making a hot spot redundant. */
static bool has_serial_finding(const struct detector *detector, const struct candidate *candidate)
{
    double waiting = 0;
    array_each (delay, &detector->account->delays)
        if (delay->is_serial &&
            item_at(detector->table, delay->cause)->procedure == candidate->procedure)
            waiting += delay->waiting / (double)delay->team->members.count;
    return waiting >= fmax(MAJORITY * candidate->cost, NOTABLE * detector->table->net_length);
}

/* Lists the members of each team whose mean cost is at least half of the candidate's. */
static id_list list_workers(const struct detector *detector, const struct candidate *candidate)
{
    id_list workers = {0};
    struct item_filter filter = {0, candidate->activity + 1, .procedure = candidate->procedure};
    double *costs = costs_by_worker(detector->table, filter);
    array_each (team, &detector->account->teams) {
        bool runs_it = worker_stats(&team->members, costs).mean >= MAJORITY * candidate->cost;
        for (size_t at = 0; runs_it && at < team->members.count; at++)
            array_push(&workers, team->members.items[at]);
    }
    free(costs);
    return workers;
}

static bool report_hot_spot(const struct detector *detector, const struct candidate *candidate,
                            const id_list *workers)
{
    const struct attribution *table = detector->table;
    uint32_t count =
        table->worker_count == 1 ? detector->summary->workers : (uint32_t)workers->count;
    struct item_filter filter =
        detector_filter(detector, candidate->procedure, candidate->activity);
    double cost = detector_stats(detector, workers, filter).mean;
    if (!cost_is_notable(table, cost, count) || has_serial_finding(detector, candidate))
        return false;

    struct finding *finding =
        detector_add(detector, FINDING_HOTSPOT, FORM_HOT_SPOT, candidate->procedure, cost);
    struct hot_place hot = places_hottest(table, filter, NO_ID);
    double sum = 0;
    array_each (item, &table->items)
        sum += item_passes(filter, item) ? item->sum : 0;
    double caller_share;
    uint32_t caller = places_top_caller(table, filter, &caller_share);
    finding->urgency = IS_WORK;
    finding->evidence = detector_evidence(detector, EVIDENCE_LINES, filter, workers, NO_ID);
    finding->place = hot.place;
    finding->thread =
        count == 1 && table->worker_count > 1 ? thread_of_worker(table, workers->items[0]) : NO_ID;
    finding->hot = (struct hot_spot){
        cost,
        count,
        caller_share >= MAJORITY ? caller : NO_PROCEDURE,
        caller_share < NEARLY_ALL,
        !classifier_may_be_own(table->ledger->classifier, candidate->procedure),
        find_library(detector, filter, workers, cost),
        hot.kind,
        /* A line's cost is summed over all threads, so it is valid only if no others run it. */
        hot.cost <= (1 + NEGLIGIBLE) * sum && cost * count >= (1 - NEGLIGIBLE / 4) * sum
            ? fmin(cost, hot.cost / count)
            : 0,
        .vector_share = NAN,
        {NAN, false}};
    filter.only_own_code = true;
    if (detector_stats(detector, workers, filter).mean >= SUBSTANTIAL * cost) {
        if (table->is_time_like)
            finding->hot.vector_share =
                own_vector_share(table->run, table->ledger, candidate->procedure);
        finding->hot.misses = own_miss_rate(table->run, table->ledger, candidate->procedure);
    }
    return true;
}

/* In a difference of two profiles, shares are relative to the added plus the removed cost. */
static void report_signed_costs(const struct detector *detector, const candidate_list *candidates)
{
    double total = detector->summary->positive_sum + detector->summary->negative_sum;
    for (size_t at = 0; at < candidates->count && at < 2 * (size_t)MAX_HOT_SPOTS; at++) {
        const struct candidate *each = &candidates->items[at];
        if (fabs(each->cost) < NOTABLE * total)
            break;
        struct item_filter filter = detector_filter(detector, each->procedure, each->activity);
        array_push(
            &detector->summary->findings,
            (struct finding){FINDING_HOTSPOT, FORM_SIGNED_COST, IS_WORK, fabs(each->cost) / total,
                             NAN, each->procedure, .thread = NO_ID, .hot.cost = each->cost,
                             .evidence = detector_evidence(detector, EVIDENCE_LINES, filter,
                                                           &detector->account->critical, NO_ID)});
    }
}

void hot_spots_find(const struct detector *detector)
{
    if (detector->summary->gpu.is_main_metric)
        return;
    candidate_list candidates = list_candidates(detector);
    if (detector->summary->negative_sum > 0)
        report_signed_costs(detector, &candidates);
    size_t reported = 0;
    array_each (candidate, &candidates) {
        if (reported == MAX_HOT_SPOTS || detector->summary->negative_sum > 0 ||
            !(candidate->cost > 0) || candidate->cost < NOTABLE * detector->table->net_length ||
            candidate->cost < NEGLIGIBLE * detector->table->length)
            continue;
        id_list workers = list_workers(detector, candidate);
        reported += report_hot_spot(detector, candidate, &workers);
        array_free(&workers);
    }
    array_free(&candidates);
}
