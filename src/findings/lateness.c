#include "findings/lateness.h"

#include "analysis/attribution.h"
#include "analysis/teams.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/index.h"
#include "classify/origin.h"
#include "findings/places.h"
#include "model/profile.h"
#include "model/time/range.h"
#include "model/time/times.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_PER_GROUP = 2 };

/* The delays that one procedure causes in a team. The fields before `largest` are its hash key. */
struct cause {
    uint32_t team; /* identified by its first member */
    uint32_t is_serial, procedure, activity;
    const struct delay *largest;
    double waiting; /* per member of the team */
};

typedef ARRAY(struct cause) cause_list;

static int by_group_and_size(const void *left, const void *right)
{
    const struct cause *a = left;
    const struct cause *b = right;
    return a->team != b->team             ? COMPARE(a->team, b->team)
           : a->is_serial != b->is_serial ? COMPARE(a->is_serial, b->is_serial)
           : a->waiting != b->waiting     ? COMPARE(b->waiting, a->waiting)
                                          : COMPARE(a->procedure, b->procedure);
}

/* Waiting for another worker's I/O or pause is left to the finding about that I/O or pause. */
static cause_list list_causes(const struct detector *detector)
{
    const struct profile *profile = detector->summary->profile;
    cause_list causes = {0};
    struct index index = {0};
    array_each (delay, &detector->account->delays) {
        const struct cost_item *item = item_at(detector->table, delay->cause);
        const struct team *team = delay->team;
        if (item_class(item) != CLASS_WORK || item->activity == ACTIVITY_IO || !team->is_critical)
            continue;
        /* The dynamic loader's work before main cannot be made parallel. */
        if (delay->is_serial && !item->is_user_code &&
            origin_is_dynamic_loader(
                profile_text(profile, profile->procedures.items[item->procedure].module)))
            continue;
        struct cause new = {
            team->members.items[0], delay->is_serial, item->procedure, item->activity, delay, 0};
        uint32_t at = index_intern(&index, &causes, &new, largest);
        struct cause *cause = &causes.items[at];
        cause->largest = delay->waiting > cause->largest->waiting ? delay : cause->largest;
        cause->waiting += delay->waiting / (double)team->members.count;
    }
    index_free(&index);
    array_sort(&causes, by_group_and_size);
    return causes;
}

/* Returns a worker with almost no work while the others are equally busy, or else NO_ID. */
static uint32_t find_idle_worker(const struct detector *detector, const id_list *members)
{
    const struct attribution *table = detector->table;
    double *work = costs_by_worker(table, (struct item_filter){.classes = CLASS_WORK});
    double max = worker_stats(members, work).max;
    id_list busy = {0};
    uint32_t idle = NO_ID;
    array_each (worker, members) {
        if (work[*worker] > (1 - NEARLY_ALL) * max)
            array_push(&busy, *worker);
        else if (idle == NO_ID)
            idle = *worker;
    }
    bool are_even = busy.count > 1 && worker_stats(&busy, work).mean >= NEARLY_ALL * max;
    array_free(&busy);
    free(work);
    return are_even ? idle : NO_ID;
}

/* Sets `when` if the worker does the work nearly unbroken, or `growth` if it grows steadily. */
static void find_time_pattern(const struct attribution *table, struct item_filter filter,
                              uint32_t worker, struct lateness *lateness)
{
    enum { QUARTERS = 4, MIN_STRETCHES = 20 };
    span_list spans = {0};
    read_spans(table, thread_of_worker(table, worker), &spans);
    size_t count = 0;
    size_t stretches = 0;
    bool was_inside = false;
    array_each (span, &spans) {
        bool is_inside = item_passes(filter, item_at(table, span->item));
        stretches += is_inside && !was_inside;
        was_inside = is_inside;
        if (is_inside)
            spans.items[count++] = *span;
    }
    struct time_range when =
        count ? time_union(spans.items->when, spans.items[count - 1].when) : (struct time_range){0};
    int64_t quarter = (when.to - when.from) / QUARTERS;
    double costs[QUARTERS] = {0};
    for (size_t at = 0; at < count * QUARTERS; at++) {
        int64_t from = when.from + quarter * (int64_t)(at % QUARTERS);
        costs[at % QUARTERS] +=
            ns_to_cost(table, (double)time_overlap(spans.items[at / QUARTERS].when,
                                                   (struct time_range){from, from + quarter}));
    }
    array_free(&spans);
    if (lateness->is_alone &&
        lateness->max >= NEARLY_ALL * ns_to_cost(table, (double)(when.to - when.from)))
        lateness->when = when;
    else if (stretches >= MIN_STRETCHES && costs[0] < costs[1] && costs[1] < costs[2] &&
             costs[2] < costs[3] && costs[0] < (1 - SUBSTANTIAL) * costs[3] &&
             max_exceeds_noise(table, costs[3], costs[0], QUARTERS))
        lateness->growth = costs[3] / costs[0];
}

static void report_statistics(const struct detector *detector, const struct delay *delay)
{
    double saving = delay->max - delay->mean;
    if (saving < NOTABLE * detector->table->length)
        return;
    struct finding *finding =
        detector_add(detector, FINDING_IMBALANCE, FORM_LATENESS, delay->context->procedure, saving);
    finding->urgency = IS_CAUSE;
    finding->place = delay->place;
    finding->lateness =
        (struct lateness){ACTIVITY_COMPUTE,     delay->max,
                          delay->mean,          .team_size = detector->summary->workers,
                          .idle_thread = NO_ID, .has_only_statistics = true};
    if (!delay->place.line)
        finding->lateness.caller = delay->context->frame_class.caller;
    finding->evidence.kind = EVIDENCE_STATISTICS;
    finding->evidence.is_per_worker = true;
}

static void report_cause(const struct detector *detector, const struct cause *cause, double waiting)
{
    const struct attribution *table = detector->table;
    const struct delay *delay = cause->largest;
    const struct team *team = delay->team;
    double team_size = (double)team->members.count;
    uint32_t culprit = delay->culprit;
    bool by_starter = culprit != NO_ID && culprit == team->starter;
    /* A starter's work would be divided among the members, so one member's share remains. */
    struct finding *finding = detector_add(
        detector, cause->is_serial ? FINDING_SERIAL : FINDING_IMBALANCE, FORM_LATENESS,
        cause->procedure, by_starter ? waiting * (team_size - 1) / team_size : waiting);
    const id_list culprit_only = {&culprit, 1, 1};
    const id_list *workers = by_starter ? &culprit_only : &team->members;
    struct item_filter filter = detector_filter(detector, cause->procedure, cause->activity);
    filter.classes = cause->procedure ? 0 : CLASS_WORK;
    struct cost_stats stats = detector_stats(detector, workers, filter);
    double max = culprit == NO_ID ? stats.max : detector_stats(detector, &culprit_only, filter).max;
    /* The worker that is late most often is not the cause unless it also has more work. */
    if (!cause->is_serial && !by_starter && max - stats.mean < SUBSTANTIAL * cause->waiting) {
        culprit = NO_ID;
        max = stats.max;
    }
    uint32_t idle = cause->is_serial ? NO_ID : find_idle_worker(detector, &team->members);

    finding->urgency = IS_CAUSE;
    finding->place =
        places_hottest(table, filter, cause->is_serial || idle != NO_ID ? NO_ID : culprit).place;
    finding->thread = thread_of_worker(table, idle != NO_ID ? idle : culprit);
    finding->lateness =
        (struct lateness){cause->activity,
                          max,
                          stats.mean,
                          (uint32_t)team_size,
                          .idle_thread = thread_of_worker(table, idle),
                          .is_alone = max >= (1 - NEGLIGIBLE) * stats.sum,
                          .is_on_main_threads = cause->is_serial && culprit == NO_ID,
                          .is_one_of_many = cause->waiting < MAJORITY * waiting,
                          .wait = detector_call(detector, delay->wait, &team->members, NO_ID)};
    if (table->lifetimes && culprit != NO_ID && cause->procedure && idle == NO_ID)
        find_time_pattern(table, filter, culprit, &finding->lateness);
    /* No view compares a culprit below the maximum with only some workers, so omit the mean. */
    if (max < stats.max && (workers->count < table->worker_count || table->run->selected.count) &&
        idle == NO_ID) {
        finding->lateness.mean = NAN;
        workers = &culprit_only;
    }
    finding->evidence = detector_evidence(detector, EVIDENCE_SPREAD, filter, workers,
                                          idle != NO_ID ? idle : culprit);
}

/* `causes` belong to one team and one kind, the largest first. The second gets its own finding if
 * it is notable and has another culprit. The rest are added to the finding for the first. */
static void report_group(const struct detector *detector, const struct cause *causes, size_t count)
{
    uint32_t team_size = (uint32_t)causes->largest->team->members.count;
    double remaining = 0;
    for (size_t at = 0; at < count; at++) {
        if (at && at < MAX_PER_GROUP && causes[at].largest->culprit != causes->largest->culprit &&
            cost_is_notable(detector->table, causes[at].waiting, team_size))
            report_cause(detector, &causes[at], causes[at].waiting);
        else
            remaining += causes[at].waiting;
    }
    if (cost_is_notable(detector->table, remaining, team_size))
        report_cause(detector, causes, remaining);
}

void lateness_find(const struct detector *detector)
{
    /* If the job hangs, the hang explains the waiting. */
    if (detector->summary->hang.groups.count)
        return;
    if (detector->account->delays.count && detector->account->delays.items->context) {
        report_statistics(detector, detector->account->delays.items);
        return;
    }
    cause_list causes = list_causes(detector);
    for (size_t first = 0, end = 0; first < causes.count; first = end) {
        while (end < causes.count && causes.items[end].team == causes.items[first].team &&
               causes.items[end].is_serial == causes.items[first].is_serial)
            end++;
        report_group(detector, causes.items + first, end - first);
    }
    array_free(&causes);
}
