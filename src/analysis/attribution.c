#include "analysis/attribution.h"

#include "analysis/thresholds.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/progress.h"
#include "classify/classifier.h"
#include "classify/events.h"
#include "model/time/range.h"
#include "model/time/times.h"
#include "model/unit.h"
#include "model/values.h"
#include "study/compare/noise.h"
#include "study/threads/run_cache.h"

#include <math.h>
#include <stdlib.h>

/* These bound the summary's memory and time. Past them, small items are merged, and an
 * HPCToolkit trace (the only kind that is a separate metric, and stays on disk) is not read. */
enum { MAX_COSTS = 1 << 22, MIN_ITEMS = 256, MAX_RECORDS_ON_DISK = 1 << 22 };

enum cost_class activity_class(uint32_t activity)
{
    return activity == ACTIVITY_COMMUNICATION || activity == ACTIVITY_THREADING ? CLASS_WAIT
           : activity == ACTIVITY_IDLE                                          ? CLASS_PAUSE
           : activity == ACTIVITY_CORE_WAIT                                     ? CLASS_NO_CORE
                                                                                : CLASS_WORK;
}

enum cost_class item_class(const struct cost_item *item)
{
    if (item->is_start_up && item->activity != ACTIVITY_CORE_WAIT)
        return CLASS_WAIT;
    if (item->is_lock)
        return CLASS_LOCK;
    return item->is_sleep && item->activity == ACTIVITY_COMPUTE ? CLASS_PAUSE
                                                                : activity_class(item->activity);
}

bool item_passes(struct item_filter filter, const struct cost_item *item)
{
    return (!filter.classes || filter.classes & item_class(item)) &&
           (!filter.activity_plus_one || filter.activity_plus_one == item->activity + 1) &&
           (!filter.procedure || filter.procedure == item->procedure) &&
           (filter.only_own_code ? !item->routine
                                 : !filter.routine || filter.routine == item->routine);
}

static uint32_t add_cost(struct attribution *table, struct index *index, struct cost_item item,
                         double cost)
{
    uint32_t at = index_intern(index, &table->items, &item, sum);
    item_at(table, at)->sum += cost;
    return at;
}

/* Adds the ledger's items to the table. Returns a new array with each charge's item. */
static uint32_t *list_items(struct attribution *table, const struct ledger *ledger, double factor,
                            struct index *index)
{
    size_t count = ledger->charges.count;
    uint32_t *item_of_charge = allocate(count, sizeof *item_of_charge);
    struct progress_meter meter = {ledger->progress, "classifying", ledger->error, .fraction = 0};
    for (size_t at = 0; at < count && meter_step(&meter, STEPS_PER_CHARGE); at++) {
        meter.fraction = (double)at / (double)count;
        const struct charge *charge = &ledger->charges.items[at];
        double cost = factor * ledger_cost(ledger, table->run->values, charge);
        item_of_charge[at] = NO_ID;
        if (cost == 0 || !isfinite(cost))
            continue;
        struct owner owner = charge_owner(charge);
        uint32_t flags = charge->frame_class.flags;
        struct cost_item item = {owner.procedure, owner.routine,
                                 .is_user_code = owner.is_user_code};
        item.activity = charge->frame_class.activity;
        item.is_lock = flags & FRAME_IN_LOCK && item.activity == ACTIVITY_THREADING;
        item.in_parallel = (flags & FRAME_IN_PARALLEL) != 0;
        item.is_start_up = (flags & FRAME_IN_START_UP) != 0;
        item.is_sleep = ledger->metric == table->sleep_metric;
        item_of_charge[at] = add_cost(table, index, item, cost);
    }
    return item_of_charge;
}

/* Merges the smallest items if there are too many. Returns a new array, from old to new item. */
static uint32_t *merge_small_items(struct attribution *table)
{
    size_t count = table->items.count;
    size_t max_items = (size_t)fmax(MIN_ITEMS, MAX_COSTS / (double)table->worker_count);
    uint32_t *merged_items = allocate(count, sizeof *merged_items);
    for (uint32_t at = 0; at < count; at++)
        merged_items[at] = at;
    if (count <= max_items || table->worker_count == 1)
        return merged_items;

    double *sums = allocate(count, sizeof *sums);
    for (size_t at = 0; at < count; at++)
        sums[at] = item_at(table, at)->sum;
    qsort(sums, count, sizeof *sums, doubles_ascending);
    struct cost_item *all = duplicate(table->items.items, count, sizeof *all);
    struct index index = {0};
    table->items.count = FIRST_RECORDED_ITEM;
    for (size_t at = FIRST_RECORDED_ITEM; at < count; at++) {
        struct cost_item item = all[at];
        item.sum = 0;
        if (all[at].sum <= sums[count - 1 - max_items])
            item.procedure = item.routine = item.is_user_code = 0;
        merged_items[at] = add_cost(table, &index, item, all[at].sum);
    }
    index_free(&index);
    free(all);
    free(sums);
    return merged_items;
}

/* Whether costs are read by thread. If not, the table has a single, average worker. */
static bool has_thread_costs(const struct attribution *table)
{
    const struct profile *profile = table->run->profile;
    return profile->threads.reader && !profile->metrics.items[table->metric].no_threads &&
           (table->worker_count > 1 || table->lanes.helper_count);
}

static void add_charges(struct attribution *table, const struct ledger *ledger, double factor,
                        uint32_t *item_of_charge, const uint32_t *merged_items)
{
    uint32_t threads = table->run->loaded->threads.count;
    double *by_thread = allocate(threads, sizeof *by_thread);
    for (size_t at = 0; at < ledger->charges.count && !failed(ledger->error); at++) {
        if (item_of_charge[at] == NO_ID)
            continue;
        item_of_charge[at] = merged_items[item_of_charge[at]];
        const struct charge *charge = &ledger->charges.items[at];
        double *row = item_costs(table, item_of_charge[at]);
        if (!has_thread_costs(table)) {
            *row += factor * ledger_cost(ledger, table->run->values, charge) /
                    table->run_length.workers;
            continue;
        }
        ledger_add_by_thread(ledger, charge, by_thread);
        for (uint32_t thread = 0; thread < threads; thread++) {
            if (table->lanes.of_thread[thread] != NO_ID && isfinite(by_thread[thread]))
                row[table->lanes.of_thread[thread]] += factor * by_thread[thread];
            by_thread[thread] = 0;
        }
    }
    free(by_thread);
}

/* A pruned profile has cost that no frame owns. It counts as compute, as in the activity view. */
static void add_remainder(struct attribution *table, uint32_t item)
{
    const double rounding = 1e-9;
    double total = ledger_inclusive(table->ledger, table->run->values, TOTAL_SLOT);
    double unowned = total;
    array_each (other, &table->items)
        unowned -= other->is_sleep ? 0 : other->sum;
    if (!(fabs(unowned) > rounding * fabs(total)))
        return;
    item_at(table, item)->sum = unowned;
    double *row = item_costs(table, item);
    if (!has_thread_costs(table)) {
        *row = unowned / table->run_length.workers;
        return;
    }
    uint32_t threads = table->run->loaded->threads.count;
    double *by_thread = allocate(threads, sizeof *by_thread);
    double *owned = costs_by_worker(table, (struct item_filter){0});
    ledger_add_by_thread(table->ledger, NULL, by_thread);
    lanes_sum_threads(&table->lanes, by_thread, threads, row);
    for (uint32_t worker = 0; worker < table->worker_count; worker++)
        row[worker] = fmax(0, row[worker] - owned[worker]);
    free(owned);
    free(by_thread);
}

static void fill_table(struct attribution *table)
{
    const struct run_context *context = table->run->context;
    const struct metric *metrics = table->run->profile->metrics.items;
    struct index index = {0};
    array_push(&table->items, (struct cost_item){.is_sleep = true});
    array_push(&table->items, (struct cost_item){.activity = ACTIVITY_CORE_WAIT});
    array_push(&table->items,
               (struct cost_item){.activity = ACTIVITY_COMMUNICATION, .is_start_up = true});
    table->item_of_charge = list_items(table, table->ledger, 1, &index);
    struct ledger *sleep_ledger = NULL;
    uint32_t *sleep_items = NULL;
    double factor = 0;
    if (table->sleep_metric != NO_ID) {
        sleep_ledger = ledger_new(table->run, &context->rules, table->sleep_metric,
                                  *context->progress, context->error);
        factor = ns_to_cost(table, unit_parse(metrics[table->sleep_metric].unit).size);
        sleep_items = list_items(table, sleep_ledger, factor, &index);
    }
    index_free(&index);

    uint32_t *merged_items = merge_small_items(table);
    uint32_t remainder = (uint32_t)table->items.count;
    array_push(&table->items, (struct cost_item){0});
    table->costs = allocate(table->items.count * table->worker_count, sizeof *table->costs);
    add_charges(table, table->ledger, 1, table->item_of_charge, merged_items);
    add_remainder(table, remainder);
    if (sleep_ledger)
        add_charges(table, sleep_ledger, factor, sleep_items, merged_items);
    ledger_free(sleep_ledger);
    free(sleep_items);
    free(merged_items);
}

void read_spans(const struct attribution *table, uint32_t thread, span_list *spans)
{
    const struct times *times = &table->run->loaded->times;
    size_t count = times->reader->count_spans(times->state, thread, table->ledger->error);
    spans->count = 0;
    for (size_t at = 0; at < count; at++) {
        struct time_span span = times->reader->span_at(times->state, thread, at);
        uint32_t charge = table->charge_of_slot[span.slot];
        uint32_t item = charge == NO_ID ? NO_ID : table->item_of_charge[charge];
        struct time_range when = time_intersection(span.when, table->run->cut->range);
        if (when.to > when.from)
            array_push(spans, (struct span){when, item == NO_ID ? ITEM_UNRECORDED : item, charge});
    }
}

static void subtract_time(struct attribution *table, uint32_t worker, uint32_t item, int64_t time)
{
    double *cost = &item_costs(table, item)[worker];
    double removed = fmin(*cost, ns_to_cost(table, (double)time));
    *cost -= removed;
    item_at(table, item)->sum -= removed;
}

/* PyTorch's main and backward threads, for example, are one worker. To count each moment once, this
 * subtracts the second thread's waiting, and the first thread's time wherever the second works. */
static void merge_second_thread(struct attribution *table, uint32_t worker, uint32_t thread)
{
    span_list first = {0};
    span_list second = {0};
    read_spans(table, thread_of_worker(table, worker), &first);
    read_spans(table, thread, &second);
    size_t next = 0;
    array_each (span, &second) {
        if (item_class(item_at(table, span->item)) != CLASS_WORK) {
            subtract_time(table, worker, span->item, span->when.to - span->when.from);
            continue;
        }
        while (next < first.count && first.items[next].when.to <= span->when.from)
            next++;
        for (size_t at = next; at < first.count && first.items[at].when.from < span->when.to; at++)
            subtract_time(table, worker, first.items[at].item,
                          time_overlap(first.items[at].when, span->when));
    }
    array_free(&first);
    array_free(&second);
}

static void read_times(struct attribution *table)
{
    const struct profile *profile = table->run->loaded;
    if (!profile->times.reader || !table->run_length.is_elapsed || failed(table->ledger->error) ||
        table->worker_count != table->lanes.first_threads.count ||
        (profile->times.is_separate_metric && profile->times.record_count > MAX_RECORDS_ON_DISK))
        return;
    table->charge_of_slot = ledger_charges_by_slot(table->ledger);
    table->lifetimes = allocate(table->worker_count, sizeof *table->lifetimes);
    for (uint32_t thread = 0; thread < profile->threads.count; thread++) {
        uint32_t worker = table->lanes.of_thread[thread];
        if (worker != NO_ID && thread_of_worker(table, worker) == thread)
            table->lifetimes[worker] = run_thread_lifetime(table->run, thread);
        else if (worker != NO_ID)
            merge_second_thread(table, worker, thread);
    }
}

static void measure_lengths(struct attribution *table)
{
    table->totals = costs_by_worker(table, (struct item_filter){0});
    double *no_core = costs_by_worker(table, (struct item_filter){.classes = CLASS_NO_CORE});
    table->length = table->run_length.length;
    for (uint32_t worker = 0; worker < table->worker_count; worker++) {
        table->length = fmax(table->length, table->totals[worker]);
        table->net_length = fmax(table->net_length, table->totals[worker] - no_core[worker]);
    }
    /* Without an elapsed time, `length` is the busiest worker's, while `totals` may be a mean. */
    if (!table->run_length.is_elapsed)
        table->net_length = table->length;
    free(no_core);
}

struct attribution attribution_new(struct run *run, uint32_t metric)
{
    const metric_list *metrics = &run->profile->metrics;
    enum event_meaning meaning = event_meaning(&metrics->items[metric]);
    const struct run_context *context = run->context;
    struct attribution table = {
        run,
        metric == run->ledger_metric
            ? run_ledger(run)
            : ledger_new(run, &context->rules, metric, *context->progress, context->error),
        metric,
        .is_time_like = event_is_time_like(&metrics->items[metric]),
        .is_cpu_time = meaning == MEANS_CPU_TIME || meaning == MEANS_CYCLES,
        .period = noise_period(run, metric),
        .run_length = run_length(run, metric),
        .lanes = run_workers(run, metric),
    };
    table.sleep_metric = table.is_cpu_time && table.run_length.is_elapsed
                             ? event_find(metrics, MEANS_OFF_CPU_TIME)
                             : NO_ID;
    table.worker_count = (uint32_t)table.lanes.first_threads.count;
    table.worker_count = has_thread_costs(&table) ? table.worker_count : 1;
    fill_table(&table);
    read_times(&table);

    array_extend(&table.activities, classifier_count_activities(table.ledger->classifier));
    array_each (item, &table.items)
        table.activities.items[item->activity] += item->is_sleep ? 0 : item->sum;
    measure_lengths(&table);
    return table;
}

void attribution_free(struct attribution *table)
{
    if (table->ledger != table->run->ledger)
        ledger_free((struct ledger *)table->ledger);
    lanes_free(&table->lanes);
    array_free(&table->items);
    array_free(&table->activities);
    free(table->costs);
    free(table->totals);
    free(table->item_of_charge);
    free(table->charge_of_slot);
    free(table->lifetimes);
}

double *costs_by_worker(const struct attribution *table, struct item_filter filter)
{
    double *sums = allocate(table->worker_count, sizeof *sums);
    for (size_t item = 0; item < table->items.count; item++) {
        if (!item_passes(filter, item_at(table, item)))
            continue;
        const double *row = item_costs(table, item);
        for (uint32_t worker = 0; worker < table->worker_count; worker++)
            sums[worker] += row[worker];
    }
    return sums;
}

/* The largest of n equally distributed counts is about sqrt(2 ln n) deviations above the mean. */
bool max_exceeds_noise(const struct attribution *table, double max, double mean, uint32_t workers)
{
    double deviations = fmax(NOISE_DEVIATIONS, sqrt(2 * log(workers)) + NOISE_DEVIATIONS / 2.0);
    return max > mean && max - mean >= deviations * noise_of((max + mean) / 2, table->period);
}

bool cost_is_notable(const struct attribution *table, double mean, uint32_t workers)
{
    double sum = mean * workers;
    return mean > 0 && mean >= NOTABLE * table->net_length &&
           sum >= NOISE_DEVIATIONS * noise_of(sum, table->period);
}
