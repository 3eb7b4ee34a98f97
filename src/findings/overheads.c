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

/* Returns a new array by worker, with the time in this part that no delay explains. */
static double *part_by_worker(const struct detector *detector, uint32_t part)
{
    const struct attribution *table = detector->table;
    double *sums = allocate(table->worker_count, sizeof *sums);
    for (size_t item = 0; item < table->items.count; item++)
        for (uint32_t worker = 0;
             item_part(item_at(table, item)) == part && worker < table->worker_count; worker++)
            sums[worker] += unexplained_costs(detector->account, item)[worker];
    return sums;
}

/* Finds the procedure with the most time in `part` that no delay explains, and returns its largest
 * item. In a parallel region it prefers the master's items: only they have the user's frames. */
static uint32_t largest_item(const struct detector *detector, uint32_t part, const id_list *workers)
{
    const struct attribution *table = detector->table;
    double *by_item = allocate(table->items.count, sizeof *by_item);
    double *by_procedure = allocate(table->run->profile->procedures.count, sizeof *by_procedure);
    bool has_master = false;
    array_each (item, &table->items)
        has_master |= item_part(item) == part && item->in_parallel && item->is_user_code;
    for (size_t at = 0; at < table->items.count; at++) {
        const struct cost_item *item = item_at(table, at);
        if (item_part(item) != part || !item->procedure ||
            (has_master && item->in_parallel && !item->is_user_code))
            continue;
        by_item[at] = worker_stats(workers, unexplained_costs(detector->account, at)).mean;
        by_procedure[item->procedure] += by_item[at];
    }
    uint32_t procedure = index_of_max(by_procedure, table->run->profile->procedures.count);
    for (size_t at = 0; at < table->items.count; at++)
        by_item[at] = item_at(table, at)->procedure == procedure ? by_item[at] : 0;
    uint32_t largest = index_of_max(by_item, table->items.count);
    free(by_procedure);
    free(by_item);
    return largest;
}

/* Adds the waiting that the part causes. Returns the largest delay's culprit, or NO_ID. */
static uint32_t add_waiting(const struct detector *detector, uint32_t part,
                            struct overhead *overhead)
{
    const id_list *critical = &detector->account->critical;
    const struct delay *largest = NULL;
    array_each (delay, &detector->account->delays) {
        const struct cost_item *cause = item_at(detector->table, delay->cause);
        if (item_part(cause) != part || !delay->team->is_critical ||
            (item_class(cause) == CLASS_WORK && part != ACTIVITY_IO))
            continue;
        overhead->waiting += delay->waiting / (double)critical->count;
        largest = !largest || delay->waiting > largest->waiting ? delay : largest;
    }
    if (!largest || overhead->waiting < NEGLIGIBLE * detector->table->net_length)
        return NO_ID;
    /* Do not name a start-up call as the place of the waiting: it is not typical of the run. */
    if (!item_at(detector->table, largest->wait)->is_start_up)
        overhead->wait = detector_call(detector, largest->wait, critical, NO_ID);
    return largest->culprit;
}

/* Returns the caller, or a named routine if the caller is unknown or main, which says little. */
static uint32_t procedure_to_name(const struct detector *detector, struct library_call call)
{
    char *bare =
        words_bare_name(call.caller ? name_of_procedure(detector->table, call.caller) : "main");
    bool names_routine = origin_is_main(bare) && detector_is_named(detector, call.routine);
    free(bare);
    return names_routine ? call.routine : call.caller;
}

/* Returns a worker with nearly all cost, `awaited` if it has twice the rest's mean, or NO_ID. */
static uint32_t find_culprit(struct cost_stats stats, size_t workers, const double *costs,
                             uint32_t awaited)
{
    if (workers > 1 && stats.max >= NEARLY_ALL * stats.sum)
        return stats.argmax;
    if (awaited != NO_ID &&
        MAJORITY * costs[awaited] * (double)(workers - 1) >= stats.sum - costs[awaited])
        return awaited;
    return NO_ID;
}

/* Returns the master if its team waits more, but only its stacks name the region; else NO_ID. */
static uint32_t find_master(const struct detector *detector, uint32_t item)
{
    const struct attribution *table = detector->table;
    const struct cost_item *largest = item_at(table, item);
    bool others_wait_more = false;
    array_each (other, &table->items)
        others_wait_more |= other->activity == ACTIVITY_THREADING && other->in_parallel &&
                            !other->is_user_code && other->sum > largest->sum;
    if (others_wait_more && largest->activity == ACTIVITY_THREADING && largest->in_parallel &&
        largest->is_user_code)
        return worker_stats(&detector->account->critical, item_costs(table, item)).argmax;
    return NO_ID;
}

static struct evidence make_evidence(const struct detector *detector,
                                     const struct cost_item *largest, uint32_t worker)
{
    const struct attribution *table = detector->table;
    bool has_row = largest->procedure && largest->activity != ACTIVITY_CORE_WAIT;
    if (!has_row && table->lifetimes)
        return (struct evidence){.kind = EVIDENCE_TIMELINE};
    struct item_filter filter = {0, has_row ? largest->activity + 1 : 0,
                                 .procedure = largest->procedure};
    struct evidence evidence =
        detector_evidence(detector, EVIDENCE_OWNERS, filter, &detector->account->critical, worker);
    if (has_row && largest->is_sleep)
        evidence.metric = table->run->profile->metrics.items[table->sleep_metric].name;
    return evidence;
}

struct finding overhead_make(const struct detector *detector, enum finding_kind kind, uint32_t part)
{
    const struct attribution *table = detector->table;
    const id_list *critical = &detector->account->critical;
    double *costs = part_by_worker(detector, part);
    struct cost_stats stats = worker_stats(critical, costs);
    struct overhead overhead = {0};
    uint32_t awaited = add_waiting(detector, part, &overhead);
    /* A worker that is waiting cannot be the cause of the wait. */
    bool is_waiting = part == PART_START_UP ||
                      (part < BUILTIN_ACTIVITY_COUNT && activity_class(part) == CLASS_WAIT);
    uint32_t culprit = is_waiting ? NO_ID : find_culprit(stats, critical->count, costs, awaited);
    const id_list *workers = culprit == NO_ID ? critical : &(id_list){&culprit, 1, 1};
    double unexplained = worker_stats(workers, costs).mean;
    free(costs);

    uint32_t item = largest_item(detector, part, workers);
    uint32_t shown_worker = culprit == NO_ID ? find_master(detector, item) : culprit;
    overhead.call = detector_call(detector, item, workers, shown_worker);
    overhead.cost = unexplained;
    struct item_filter activity = {.activity_plus_one = part + 1};
    if (part < BUILTIN_ACTIVITY_COUNT && part != ACTIVITY_CORE_WAIT && item != ITEM_UNRECORDED)
        overhead.cost = detector_stats(detector, workers, activity).mean;
    overhead.explained = overhead.cost - unexplained;
    array_each (each, &table->items)
        if (each->is_start_up && each->activity == part)
            overhead.start_up += each->sum / table->run_length.workers;
    const double *parts = detector->account->shares.items;
    double not_running = parts[ACTIVITY_CORE_WAIT] + (table->is_cpu_time ? parts[PART_OFF_CPU] : 0);
    overhead.may_be_symptom = is_waiting && not_running >= 1 - NEARLY_ALL &&
                              not_running * table->length >= MAJORITY * unexplained;
    overhead.may_be_imbalance = part == ACTIVITY_COMMUNICATION && critical->count > 1 &&
                                (!table->lifetimes || table->period > 0);

    struct finding finding =
        detector_make(detector, kind, FORM_OVERHEAD, procedure_to_name(detector, overhead.call),
                      culprit != NO_ID ? unexplained : stats.mean + overhead.waiting);
    finding.overhead = overhead;
    finding.thread = thread_of_worker(table, culprit);
    finding.place = overhead.call.site;
    finding.evidence = make_evidence(detector, item_at(table, item), shown_worker);
    return finding;
}

static void explain_missing_time(const struct detector *detector, struct finding *finding)
{
    const struct account *account = detector->account;
    double asleep = account->sleep_time / (double)account->critical.count;
    double missing = account->shares.items[PART_OFF_CPU] * detector->table->length;
    struct overhead *overhead = &finding->overhead;
    if (finding->kind == FINDING_OFF_CPU)
        overhead->cause = overhead->call.routine || asleep >= MAJORITY * missing ? CAUSE_SLEEP
                          : isnan(asleep)                                        ? CAUSE_UNKNOWN
                                                                                 : CAUSE_KERNEL;
    else if (ns_to_cost(detector->table, detector->summary->profile->resources.throttled_seconds *
                                             NANOSECONDS_PER_SECOND) >= MAJORITY * overhead->cost)
        overhead->cause = CAUSE_QUOTA;
    else
        overhead->cause = account->shared_cpus.workers.count ? CAUSE_SHARING : CAUSE_LOAD;
    if (finding->kind == FINDING_CORES) {
        finding->procedure = NO_PROCEDURE;
        finding->place = (struct place){0};
    }
}

static bool is_worth_reporting(const struct detector *detector, const struct finding *finding)
{
    const struct attribution *table = detector->table;
    struct library_call call = finding->overhead.call;
    uint32_t workers = finding->thread == NO_ID ? detector->summary->workers : 1;
    if (!cost_is_notable(table, finding->saving, workers))
        return false;
    /* This needs CPU and elapsed time; else the missing time may be only a gap in a trace. */
    if (finding->kind == FINDING_OFF_CPU)
        return table->is_cpu_time && table->run_length.is_elapsed && finding->share >= NOTABLE;
    /* Where the job uses every core, the recorder takes one now and then, so discount that. */
    double recorder_time = detector->summary->profile->resources.recorder_load * table->length;
    if (finding->kind == FINDING_CORES)
        return finding->share * (1 - recorder_time / finding->overhead.cost) >= NOTABLE;
    /* Report start-up, or a sleep that no user code calls, only if it is much of the run. */
    if (finding->kind == FINDING_IDLE)
        return call.routine && (call.caller || finding->share >= SUBSTANTIAL);
    return finding->form != FORM_START_UP || finding->share >= SUBSTANTIAL;
}

void overheads_find(const struct detector *detector)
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
        {ACTIVITY_CORE_WAIT, FINDING_CORES},
        {PART_OFF_CPU, FINDING_OFF_CPU},
        {PART_START_UP, FINDING_COMMUNICATION},
    };
    const struct summary *summary = detector->summary;
    if (summary->hang.groups.count) {
        const struct stuck_group *smallest = summary->hang.groups.items;
        double cost = ns_to_cost(detector->table, summary->hang.seconds * NANOSECONDS_PER_SECOND);
        struct finding *finding =
            detector_add(detector, FINDING_HANG, FORM_HANG, NO_PROCEDURE, cost);
        finding->urgency = IS_HANG;
        finding->saving = NAN;
        finding->procedure = smallest->procedure;
        finding->place = smallest->site;
        finding->thread = summary->hang.groups.count > 1 ? smallest->threads.items[0] : NO_ID;
        finding->evidence.kind = EVIDENCE_TIMELINE;
        return;
    }
    if (!detector->table->is_time_like || !(detector->table->length > 0) ||
        summary->gpu.is_main_metric)
        return;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!(detector->account->shares.items[parts[i].part] > 0))
            continue;
        struct finding finding = overhead_make(detector, parts[i].kind, parts[i].part);
        if (parts[i].part == PART_START_UP)
            finding.form = FORM_START_UP;
        if (finding.form == FORM_START_UP && texts_equal(finding.evidence.activity, "gpu"))
            finding.kind = FINDING_GPU;
        if (finding.kind == FINDING_OFF_CPU || finding.kind == FINDING_CORES)
            explain_missing_time(detector, &finding);
        if (is_worth_reporting(detector, &finding))
            array_push(&detector->summary->findings, finding);
    }
}
