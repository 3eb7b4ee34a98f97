#include "findings/overheads.h"

#include "analysis/account.h"
#include "analysis/attribution.h"
#include "analysis/teams.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/memory.h"
#include "base/text.h"
#include "classify/origin.h"
#include "classify/words.h"
#include "model/profile.h"

#include <math.h>
#include <stdlib.h>

/* A new list by worker: what the account leaves in a part. */
static double *part_by_worker(const struct inquiry *inquiry, uint32_t part)
{
    const struct attribution *table = inquiry->table;
    double *sums = allocate(table->columns, sizeof *sums);
    for (size_t item = 0; item < table->items.count; item++)
        for (uint32_t worker = 0;
             item_part(&table->items.items[item]) == part && worker < table->columns; worker++)
            sums[worker] += attribution_row(table, inquiry->account->rest, item)[worker];
    return sums;
}

/* Of the procedure with the most left in a part, its largest item. The followers of a team have no
 * callers, so the master's stand for them. */
static uint32_t chief_item(const struct inquiry *inquiry, uint32_t part, const id_list *workers)
{
    const struct attribution *table = inquiry->table;
    double *by_item = allocate(table->items.count, sizeof *by_item);
    double *by_procedure = allocate(table->run->profile->procedures.count, sizeof *by_procedure);
    bool has_master = false;
    array_each (item, &table->items)
        has_master |= item_part(item) == part && item->is_in_team && item->is_users;
    for (size_t at = 0; at < table->items.count; at++) {
        const struct cost_item *item = &table->items.items[at];
        if (item_part(item) != part || !item->procedure ||
            (has_master && item->is_in_team && !item->is_users))
            continue;
        by_item[at] = extremes_of(workers, attribution_row(table, inquiry->account->rest, at)).mean;
        by_procedure[item->procedure] += by_item[at];
    }
    uint32_t procedure = largest_of(by_procedure, table->run->profile->procedures.count);
    for (size_t at = 0; at < table->items.count; at++)
        by_item[at] = table->items.items[at].procedure == procedure ? by_item[at] : 0;
    uint32_t chief = largest_of(by_item, table->items.count);
    free(by_procedure);
    free(by_item);
    return chief;
}

/* Adds the waiting that the part causes. Returns the worker that causes most of it, or NO_ID. */
static uint32_t add_waiting(const struct inquiry *inquiry, uint32_t part, struct overhead *overhead)
{
    const id_list *critical = &inquiry->account->critical;
    const struct delay *largest = NULL;
    array_each (delay, &inquiry->account->delays) {
        const struct cost_item *cause = &inquiry->table->items.items[delay->cause];
        if (item_part(cause) != part || !inquiry->account->teams.items[delay->team].is_critical ||
            (item_class(cause) == CLASS_WORK && part != ACTIVITY_IO))
            continue;
        overhead->waiting += delay->waiting / (double)critical->count;
        largest = !largest || delay->waiting > largest->waiting ? delay : largest;
    }
    if (!largest || overhead->waiting < NEGLIGIBLE * inquiry->table->own_length)
        return NO_ID;
    /* Waiting while the runtime starts would pass for the waiting of the whole run. */
    if (!inquiry->table->items.items[largest->wait].is_start_up)
        overhead->wait = inquiry_call(inquiry, largest->wait, critical, NO_ID);
    return largest->culprit;
}

/* Everything is called from main, so that tells nobody where to look. */
static uint32_t procedure_to_name(const struct inquiry *inquiry, struct library_call call)
{
    char *bare = words_bare_name(call.caller ? inquiry_name(inquiry, call.caller) : "main");
    bool names_routine = origin_is_main(bare) && inquiry_is_named(inquiry, call.routine);
    free(bare);
    return names_routine ? call.routine : call.caller;
}

/* A worker is named if it has nearly all of the cost, or twice as much as those that wait for it.
 */
static uint32_t find_culprit(struct extremes all, size_t workers, const double *costs,
                             uint32_t awaited)
{
    double sum = all.mean * (double)workers;
    if (workers > 1 && all.most >= NEARLY_ALL * sum)
        return all.top;
    return awaited != NO_ID && MOST * costs[awaited] * (double)(workers - 1) >= sum - costs[awaited]
               ? awaited
               : NO_ID;
}

/* Where the followers' waits lack their callers, the worker whose stacks name the region. */
static uint32_t find_master(const struct inquiry *inquiry, uint32_t item)
{
    const struct attribution *table = inquiry->table;
    const struct cost_item *chief = &table->items.items[item];
    bool has_followers = false;
    array_each (other, &table->items)
        has_followers |= other->activity == ACTIVITY_THREADING && other->is_in_team &&
                         !other->is_users && other->sum > chief->sum;
    return has_followers && chief->activity == ACTIVITY_THREADING && chief->is_in_team &&
                   chief->is_users
               ? extremes_of(&inquiry->account->critical,
                             attribution_row(table, table->costs, item))
                     .top
               : NO_ID;
}

static struct evidence evidence_for(const struct inquiry *inquiry, const struct cost_item *chief,
                                    uint32_t worker)
{
    const struct attribution *table = inquiry->table;
    bool has_row = chief->procedure && chief->activity != ACTIVITY_CORES;
    if (!has_row && table->lifetimes)
        return (struct evidence){.kind = EVIDENCE_TIMELINE};
    struct item_filter filter = {0, has_row ? chief->activity + 1 : 0,
                                 .procedure = chief->procedure};
    struct evidence evidence =
        inquiry_evidence(inquiry, EVIDENCE_OWNERS, filter, &inquiry->account->critical, worker);
    if (has_row && chief->is_sleep)
        evidence.metric = table->run->profile->metrics.items[table->sleep_metric].name;
    return evidence;
}

struct finding overhead_finding(const struct inquiry *inquiry, enum finding_kind kind,
                                uint32_t part)
{
    const struct attribution *table = inquiry->table;
    const id_list *critical = &inquiry->account->critical;
    double *costs = part_by_worker(inquiry, part);
    struct extremes all = extremes_of(critical, costs);
    struct overhead overhead = {0};
    uint32_t awaited = add_waiting(inquiry, part, &overhead);
    /* A worker that is waiting cannot be the cause of the wait. */
    bool waits =
        part == PART_START_UP || (part < KNOWN_ACTIVITIES && activity_class(part) == CLASS_WAIT);
    uint32_t culprit = waits ? NO_ID : find_culprit(all, critical->count, costs, awaited);
    const id_list *workers = culprit == NO_ID ? critical : &(id_list){&culprit, 1, 1};
    double left = extremes_of(workers, costs).mean;
    free(costs);

    uint32_t item = chief_item(inquiry, part, workers);
    uint32_t shown = culprit == NO_ID ? find_master(inquiry, item) : culprit;
    overhead.call = inquiry_call(inquiry, item, workers, shown);
    overhead.cost = left;
    if (part < KNOWN_ACTIVITIES && part != ACTIVITY_CORES && item != ITEM_UNRECORDED)
        overhead.cost =
            inquiry_costs(inquiry, workers, (struct item_filter){.activity_plus_one = part + 1})
                .mean;
    overhead.explained = overhead.cost - left;
    array_each (each, &table->items)
        if (each->is_start_up && each->activity == part)
            overhead.start_up += each->sum / table->run_length.workers;
    double off_cpu = table->is_cpu_time ? inquiry->account->parts.items[PART_OFF_CPU] : 0;
    overhead.may_be_symptom =
        waits && off_cpu >= 1 - NEARLY_ALL && off_cpu * table->length >= MOST * left;
    overhead.may_be_imbalance = part == ACTIVITY_COMMUNICATION && critical->count > 1 &&
                                (!table->lifetimes || table->period > 0);

    struct finding finding = inquiry_finding(inquiry, kind, FORM_OVERHEAD,
                                             culprit != NO_ID ? left : all.mean + overhead.waiting);
    finding.overhead = overhead;
    finding.thread = culprit == NO_ID ? NO_ID : attribution_thread(table, culprit);
    finding.procedure = procedure_to_name(inquiry, overhead.call);
    finding.place = overhead.call.site;
    finding.evidence = evidence_for(inquiry, &table->items.items[item], shown);
    return finding;
}

static void explain_missing_time(const struct inquiry *inquiry, struct finding *finding)
{
    const struct account *account = inquiry->account;
    double asleep = account->asleep / (double)account->critical.count;
    double missing = account->parts.items[PART_OFF_CPU] * inquiry->table->length;
    struct overhead *overhead = &finding->overhead;
    if (finding->kind == FINDING_OFF_CPU)
        overhead->cause = overhead->call.routine || asleep >= MOST * missing ? CAUSE_SLEEP
                          : isnan(asleep)                                    ? CAUSE_UNKNOWN
                                                                             : CAUSE_KERNEL;
    else if (attribution_cost_of_time(
                 inquiry->table, inquiry->summary->profile->resources.throttled * NANOSECONDS) >=
             MOST * overhead->cost)
        overhead->cause = CAUSE_LIMIT;
    else
        overhead->cause = account->shared.workers.count ? CAUSE_SHARING : CAUSE_LOAD;
    if (finding->kind == FINDING_CORES) {
        finding->procedure = NO_PROCEDURE;
        finding->place = (struct place){0};
    }
}

static bool is_worth_telling(const struct inquiry *inquiry, const struct finding *finding)
{
    const struct attribution *table = inquiry->table;
    uint32_t workers = finding->thread == NO_ID ? inquiry->summary->workers : 1;
    /* The gaps of a trace are a flaw of the recording, and without a clock a short total may be a
     * short life. Only a sleep that the user's code asks for is the user's to mend. */
    if (finding->kind == FINDING_OFF_CPU && !(table->is_cpu_time && table->run_length.is_elapsed))
        return false;
    if (finding->kind == FINDING_IDLE && !finding->overhead.call.routine)
        return false;
    /* A start-up does not grow with the work, so it is a fault only of a run that it dominates. */
    bool is_missing = finding->kind == FINDING_OFF_CPU || finding->kind == FINDING_CORES;
    return attribution_matters(table, finding->saving, workers) &&
           (!is_missing || finding->share >= WORTH_TELLING) &&
           (finding->form != FORM_START_UP || finding->share >= SUBSTANTIAL);
}

void overheads_find(const struct inquiry *inquiry)
{
    static const struct {
        uint32_t part;
        enum finding_kind kind;
    } parts[] = {
        {ACTIVITY_COMMUNICATION, FINDING_COMMUNICATION},
        {ACTIVITY_THREADING, FINDING_THREADING},
        {ACTIVITY_IO, FINDING_IO},
        {ACTIVITY_MEMORY, FINDING_MEMORY},
        {ACTIVITY_IDLE, FINDING_IDLE},
        {ACTIVITY_CORES, FINDING_CORES},
        {PART_OFF_CPU, FINDING_OFF_CPU},
        {PART_START_UP, FINDING_COMMUNICATION},
    };
    const struct summary *summary = inquiry->summary;
    if (summary->hang.groups.count) {
        const struct standstill *odd = summary->hang.groups.items;
        struct finding finding = inquiry_finding(
            inquiry, FINDING_HANG, FORM_HANG,
            attribution_cost_of_time(inquiry->table, summary->hang.seconds * NANOSECONDS));
        finding.urgency = IS_HANG;
        finding.saving = NAN;
        finding.procedure = odd->procedure;
        finding.place = odd->site;
        finding.thread = summary->hang.groups.count > 1 ? odd->threads.items[0] : NO_ID;
        finding.evidence.kind = EVIDENCE_TIMELINE;
        inquiry_tell(inquiry, finding);
        return;
    }
    if (!inquiry->table->is_time_like || !(inquiry->table->length > 0) ||
        summary->gpu.is_the_metric)
        return;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!(inquiry->account->parts.items[parts[i].part] > 0))
            continue;
        struct finding finding = overhead_finding(inquiry, parts[i].kind, parts[i].part);
        if (parts[i].part == PART_START_UP) {
            finding.form = FORM_START_UP;
            finding.kind =
                finding.evidence.activity && texts_equal(finding.evidence.activity, "gpu")
                    ? FINDING_GPU
                    : finding.kind;
        }
        if (finding.kind == FINDING_OFF_CPU || finding.kind == FINDING_CORES)
            explain_missing_time(inquiry, &finding);
        if (is_worth_telling(inquiry, &finding))
            inquiry_tell(inquiry, finding);
    }
}
