#include "findings/lateness.h"

#include "analysis/attribution.h"
#include "analysis/teams.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/index.h"
#include "classify/origin.h"
#include "findings/places.h"
#include "model/profile.h"
#include "model/time/times.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_OF_A_KIND = 2 };

/* The delays that one procedure causes in a team. The fields before `largest` are its identity. */
struct cause {
    uint32_t team, is_serial, procedure, activity;
    const struct delay *largest;
    double waiting; /* of an average member */
};

typedef ARRAY(struct cause) cause_list;

static int by_group_and_size(const void *left, const void *right)
{
    const struct cause *a = left;
    const struct cause *b = right;
    return a->team != b->team             ? ORDER(a->team, b->team)
           : a->is_serial != b->is_serial ? ORDER(a->is_serial, b->is_serial)
           : a->waiting != b->waiting     ? ORDER(b->waiting, a->waiting)
                                          : ORDER(a->procedure, b->procedure);
}

/* Waiting for another worker's I/O or pause is told with that part of the account. */
static cause_list list_causes(const struct inquiry *inquiry)
{
    const struct profile *profile = inquiry->summary->profile;
    cause_list causes = {0};
    struct index index = {0};
    array_each (delay, &inquiry->account->delays) {
        const struct cost_item *item = &inquiry->table->items.items[delay->cause];
        const struct team *team = &inquiry->account->teams.items[delay->team];
        if (item_class(item) != CLASS_WORK || item->activity == ACTIVITY_IO || !team->is_critical)
            continue;
        /* The dynamic loader's work before main is nobody's to share out. */
        if (delay->is_serial && !item->is_users &&
            origin_is_loader(
                profile_text(profile, profile->procedures.items[item->procedure].module)))
            continue;
        struct cause new = {
            delay->team, delay->is_serial, item->procedure, item->activity, delay, 0};
        uint32_t at = index_intern(&index, &causes, &new, largest);
        struct cause *cause = &causes.items[at];
        cause->largest = delay->waiting > cause->largest->waiting ? delay : cause->largest;
        cause->waiting += delay->waiting / (double)team->members.count;
    }
    index_free(&index);
    array_sort(&causes, by_group_and_size);
    return causes;
}

/* The others have the work evenly, and one has next to none: a dispatcher, or too few pieces. */
static uint32_t find_idle_worker(const struct inquiry *inquiry, const id_list *members)
{
    const struct attribution *table = inquiry->table;
    double *work =
        attribution_by_worker(table, table->costs, (struct item_filter){.classes = CLASS_WORK});
    double most = extremes_of(members, work).most;
    id_list busy = {0};
    uint32_t idle = NO_ID;
    array_each (worker, members) {
        if (work[*worker] > (1 - NEARLY_ALL) * most)
            array_push(&busy, *worker);
        else if (idle == NO_ID)
            idle = *worker;
    }
    bool are_even = busy.count > 1 && extremes_of(&busy, work).mean >= NEARLY_ALL * most;
    array_free(&busy);
    free(work);
    return are_even ? idle : NO_ID;
}

/* Finds when the late worker does the work: in one stretch, or more and more of it. */
static void add_times(const struct attribution *table, struct item_filter filter, uint32_t worker,
                      struct lateness *lateness)
{
    enum { QUARTERS = 4, FEWEST_STEPS = 20 };
    span_list spans = {0};
    attribution_read_spans(table, attribution_thread(table, worker), &spans);
    size_t count = 0;
    size_t steps = 0;
    bool was_inside = false;
    array_each (span, &spans) {
        bool is_inside = item_passes(filter, &table->items.items[span->item]);
        steps += is_inside && !was_inside;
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
        costs[at % QUARTERS] += attribution_cost_of_time(
            table, (double)time_overlap(spans.items[at / QUARTERS].when,
                                        (struct time_range){from, from + quarter}));
    }
    array_free(&spans);
    if (lateness->is_alone &&
        lateness->most >=
            NEARLY_ALL * attribution_cost_of_time(table, (double)(when.to - when.from)))
        lateness->when = when;
    else if (steps >= FEWEST_STEPS && costs[0] < costs[1] && costs[1] < costs[2] &&
             costs[2] < costs[3] && costs[0] < (1 - SUBSTANTIAL) * costs[3] &&
             attribution_stands_out(table, costs[3], costs[0], QUARTERS))
        lateness->growth = costs[3] / costs[0];
}

static void tell_statistics(const struct inquiry *inquiry, const struct delay *delay)
{
    double saving = delay->most - delay->mean;
    if (saving < WORTH_TELLING * inquiry->table->length)
        return;
    struct finding finding = inquiry_finding(inquiry, FINDING_IMBALANCE, FORM_LATENESS, saving);
    finding.urgency = IS_CAUSE;
    finding.procedure = delay->context->procedure;
    finding.place = delay->place;
    finding.lateness =
        (struct lateness){ACTIVITY_COMPUTE,
                          delay->most,
                          delay->mean,
                          inquiry->summary->workers,
                          delay->place.line ? NO_PROCEDURE : delay->context->frame_class.caller,
                          NO_ID,
                          .has_only_statistics = true};
    finding.evidence = (struct evidence){EVIDENCE_STATISTICS,
                                         .procedure = inquiry_name(inquiry, finding.procedure),
                                         .is_per_worker = true};
    inquiry_tell(inquiry, finding);
}

static void tell(const struct inquiry *inquiry, const struct cause *cause, double waiting)
{
    const struct attribution *table = inquiry->table;
    const struct team *team = &inquiry->account->teams.items[cause->team];
    const struct delay *delay = cause->largest;
    double size = (double)team->members.count;
    uint32_t culprit = delay->culprit;
    bool is_starters = culprit != NO_ID && culprit == team->starter;
    /* A starter's work would be divided among the members, and so not vanish. */
    struct finding finding =
        inquiry_finding(inquiry, cause->is_serial ? FINDING_SERIAL : FINDING_IMBALANCE,
                        FORM_LATENESS, is_starters ? waiting * (size - 1) / size : waiting);
    const id_list alone = {&culprit, 1, 1};
    const id_list *workers = is_starters ? &alone : &team->members;
    struct item_filter filter = inquiry_filter_for(inquiry, cause->procedure, cause->activity);
    filter.classes = cause->procedure ? 0 : CLASS_WORK;
    struct extremes all = inquiry_costs(inquiry, workers, filter);
    double most = culprit == NO_ID ? all.most : inquiry_costs(inquiry, &alone, filter).most;
    /* Whoever is late most often is still no culprit if it has no more to do than the others. */
    if (!cause->is_serial && !is_starters && most - all.mean < SUBSTANTIAL * cause->waiting) {
        culprit = NO_ID;
        most = all.most;
    }
    uint32_t idle = cause->is_serial ? NO_ID : find_idle_worker(inquiry, &team->members);

    finding.urgency = IS_CAUSE;
    finding.procedure = cause->procedure;
    finding.place =
        places_hottest(table, filter, cause->is_serial || idle != NO_ID ? NO_ID : culprit).place;
    finding.thread = idle != NO_ID      ? attribution_thread(table, idle)
                     : culprit != NO_ID ? attribution_thread(table, culprit)
                                        : NO_ID;
    finding.lateness =
        (struct lateness){cause->activity,
                          most,
                          all.mean,
                          (uint32_t)size,
                          .idle_thread = idle == NO_ID ? NO_ID : finding.thread,
                          .is_alone = most >= (1 - NEGLIGIBLE) * all.mean * (double)workers->count,
                          .is_on_mains = cause->is_serial && culprit == NO_ID,
                          .is_one_of_many = cause->waiting < MOST * waiting,
                          .wait = inquiry_call(inquiry, delay->wait, &team->members, NO_ID)};
    if (table->lifetimes && culprit != NO_ID && cause->procedure && idle == NO_ID)
        add_times(table, filter, culprit, &finding.lateness);
    /* No view shows one worker beside a part of the others, so that is left to the maximum. */
    if (most < all.most && (workers->count < table->columns || table->run->selected.count) &&
        idle == NO_ID) {
        finding.lateness.mean = NAN;
        workers = &alone;
    }
    finding.evidence =
        inquiry_evidence(inquiry, EVIDENCE_SPREAD, filter, workers, idle != NO_ID ? idle : culprit);
    inquiry_tell(inquiry, finding);
}

/* `causes` are those of one team and one kind. Each that is large is told, and the first takes the
 * small ones. */
static void tell_group(const struct inquiry *inquiry, const struct cause *causes, size_t count)
{
    uint32_t size = (uint32_t)inquiry->account->teams.items[causes->team].members.count;
    double rest = 0;
    for (size_t at = 0; at < count; at++) {
        /* The same worker's other procedures are part of the same finding. */
        if (at && at < MOST_OF_A_KIND && causes[at].largest->culprit != causes->largest->culprit &&
            attribution_matters(inquiry->table, causes[at].waiting, size))
            tell(inquiry, &causes[at], causes[at].waiting);
        else
            rest += causes[at].waiting;
    }
    if (attribution_matters(inquiry->table, rest, size))
        tell(inquiry, causes, rest);
}

void lateness_find(const struct inquiry *inquiry)
{
    /* In a job that hangs, the waiting is for the hang. */
    if (inquiry->summary->hang.groups.count)
        return;
    if (inquiry->account->delays.count && inquiry->account->delays.items->context) {
        tell_statistics(inquiry, inquiry->account->delays.items);
        return;
    }
    cause_list causes = list_causes(inquiry);
    for (size_t first = 0, end = 0; first < causes.count; first = end) {
        while (end < causes.count && causes.items[end].team == causes.items[first].team &&
               causes.items[end].is_serial == causes.items[first].is_serial)
            end++;
        tell_group(inquiry, causes.items + first, end - first);
    }
    array_free(&causes);
}
