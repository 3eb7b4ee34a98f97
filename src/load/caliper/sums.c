#include "load/caliper/sums.h"

#include "base/limits.h"
#include "base/memory.h"
#include "load/rank_files.h"
#include "model/code.h"
#include "model/profile.h"
#include "model/tally.h"
#include "model/threads/thread.h"
#include "model/unit.h"
#include "model/values.h"

#include <math.h>
#include <stdlib.h>

uint32_t cali_sums_start_record(struct cali_sums *sums, size_t file, int64_t rank)
{
    struct source source = {rank, file, NO_ID};
    sums->record_count++;
    return index_intern(&sums->source_index, &sums->sources, &source, thread);
}

void cali_sums_add(struct cali_sums *sums, uint32_t source, uint32_t frame, uint32_t line,
                   struct attribute *attribute, double value)
{
    if (attribute->metric == NO_ID) {
        bool is_time = attribute->cost == COST_TIME || attribute->cost == COST_STATISTIC;
        struct cali_metric metric = {profile_intern(sums->load->profile, attribute->metric_name),
                                     attribute->cost, is_time ? "seconds" : attribute->unit,
                                     .number = NO_ID};
        attribute->metric = index_intern(&sums->metric_index, &sums->metrics, &metric, unit);
        double divisor = unit_factor(sums->metrics.items[attribute->metric].unit, attribute->unit);
        attribute->divisor = divisor > 0 ? divisor : 1;
    }
    if (attribute->metric >= LIMIT_METRICS) {
        profile_fail_limit(sums->load->profile, "metrics", LIMIT_METRICS);
        return;
    }
    /* A record may hold one cost in several ways, such as in seconds and in nanoseconds, so only
     * the first counts. */
    struct cali_metric *metric = &sums->metrics.items[attribute->metric];
    enum side side = metric->kind == COST_STATISTIC ? INCLUSIVE : attribute->side;
    if (metric->last_record[side] == sums->record_count)
        return;
    metric->last_record[side] = sums->record_count;

    uint32_t column = column_index(attribute->metric, side);
    uint32_t node = side == EXCLUSIVE && metric->kind != COST_CALLS ? line : frame;
    /* Two values of one statistic cannot be combined, so the result is unknown. */
    if (metric->kind == COST_STATISTIC && tally_find(&sums->stored, source, node, column))
        value = NAN;
    if (side == EXCLUSIVE)
        map_put(&sums->has_exclusive,
                map_key((uint32_t)sums->sources.items[source].file, attribute->metric), 0);
    tally_add(&sums->stored, source, node, column, value / attribute->divisor);
}

void cali_sums_from_microseconds(struct cali_sums *sums, size_t first_entry)
{
    for (size_t at = first_entry; at < sums->stored.entries.count; at++) {
        struct tally_entry *entry = &sums->stored.entries.items[at];
        if (sums->metrics.items[column_metric(entry->column)].kind == COST_TIME)
            entry->value /= 1e6;
    }
}

/* Adds one thread for each rank. Files that have the same rank share its thread, and count as
 * separate runs. Returns an allocated array with the number of ranks in each file. */
static uint32_t *add_ranks(struct cali_sums *sums)
{
    const struct load *load = sums->load;
    uint32_t *counts = allocate(load->input_count, sizeof *counts);
    struct map first_sources = {0};
    array_each (source, &sums->sources) {
        if (source->rank == UNKNOWN_NUMBER)
            continue;
        counts[source->file]++;
        uint32_t first = map_get(&first_sources, (uint64_t)source->rank);
        if (first == NO_ID) {
            struct thread thread = thread_unknown();
            thread.rank = source->rank;
            source->thread = profile_add_thread(load->profile, thread);
            map_put(&first_sources, (uint64_t)source->rank,
                    (uint32_t)(source - sums->sources.items));
            continue;
        }
        source->thread = sums->sources.items[first].thread;
        load->profile->has_separate_runs = true;
    }
    map_free(&first_sources);
    return counts;
}

/* The threads that get each source's costs. A source usually has one thread. If it has no rank but
 * other records of its file do, those ranks get equal shares. */
struct recipients {
    id_list threads;
    struct ids *by_source; /* ranges of `threads` */
};

static struct recipients add_threads(struct cali_sums *sums)
{
    const struct load *load = sums->load;
    uint32_t *rank_counts = add_ranks(sums);
    struct recipients recipients = {.by_source = allocate(sums->sources.count, sizeof(struct ids))};
    array_reserve(&recipients.threads, sums->sources.count);
    size_t first_of_file = 0;
    for (size_t at = 0; at < sums->sources.count; at++) {
        struct source *source = &sums->sources.items[at];
        if (at && source->file != source[-1].file)
            first_of_file = recipients.threads.count;
        if (!rank_counts[source->file])
            source->thread =
                rank_file_identity(load, source->file).file
                    ? profile_add_thread(load->profile, rank_file_identity(load, source->file))
                    : 0;
        if (source->thread == NO_ID) {
            recipients.by_source[at] =
                (struct ids){recipients.threads.items + first_of_file, rank_counts[source->file]};
        } else {
            recipients.by_source[at] =
                (struct ids){recipients.threads.items + recipients.threads.count, 1};
            array_push(&recipients.threads, source->thread);
        }
    }
    free(rank_counts);
    return recipients;
}

/* Adds the metrics to the profile, the time first. The calls have a column of their own and need
 * none. Statistics are kept only if there is one source, since they cannot be combined. */
static void add_metrics(struct cali_sums *sums)
{
    static const enum cost_kind order[] = {COST_TIME, COST_OTHER, COST_STATISTIC};
    struct profile *profile = sums->load->profile;
    size_t kind_count = sums->sources.count > 1 ? COUNT_OF(order) - 1 : COUNT_OF(order);
    for (size_t i = 0; i < kind_count; i++)
        array_each (metric, &sums->metrics) {
            bool is_statistic = metric->kind == COST_STATISTIC;
            if (metric->kind == order[i])
                metric->number = profile_add_metric(
                    profile,
                    (struct metric){profile_text(profile, metric->name), metric->unit,
                                    is_statistic ? "over the ranks that entered the region" : NULL,
                                    .merge = is_statistic ? MERGE_UNKNOWN : MERGE_SUM,
                                    .lacks_side[EXCLUSIVE] = is_statistic,
                                    .no_percent = is_statistic});
        }
}

static void add_exclusive(struct cali_sums *sums, uint32_t thread, uint32_t node,
                          const struct cali_metric *metric, double value)
{
    if (metric->kind == COST_CALLS)
        tally_add(&sums->merger.raw_values, thread, node, CALLS_COLUMN, value);
    else
        merger_add_cost(&sums->merger, thread, node, metric->number, value);
}

/* Gives exclusive costs to the merger. Inclusive costs for which the file has no exclusive ones go
 * to `inclusive`. */
static void distribute_costs(struct cali_sums *sums, const struct recipients *recipients,
                             struct tally *inclusive)
{
    size_t share_count = 0;
    array_each (entry, &sums->stored.entries) {
        uint32_t metric_id = column_metric(entry->column);
        const struct cali_metric *metric = &sums->metrics.items[metric_id];
        uint32_t file = (uint32_t)sums->sources.items[entry->thread].file;
        bool has_exclusive = map_get(&sums->has_exclusive, map_key(file, metric_id)) != NO_ID;
        struct ids threads = recipients->by_source[entry->thread];
        share_count += threads.count;
        if (metric->kind == COST_STATISTIC ||
            !profile_check_expansion(sums->load->profile, share_count, sums->stored.entries.count))
            continue;
        for (uint32_t i = 0; i < threads.count; i++)
            if (column_side(entry->column) == EXCLUSIVE)
                add_exclusive(sums, threads.at[i], entry->slot, metric,
                              entry->value / threads.count);
            else if (!has_exclusive)
                tally_add(inclusive, threads.at[i], entry->slot, entry->column,
                          entry->value / threads.count);
    }
}

/* Computes exclusive costs from inclusive ones, children first. In `tally`, a node's exclusive
 * column collects the inclusive costs of its children. A node without a value of its own gets their
 * sum. */
static void subtract_children(struct cali_sums *sums, struct tally *tally)
{
    struct tally *raw_values = &sums->merger.raw_values;
    size_t input_size = tally->entries.count + sums->merger.nodes.count;
    for (uint32_t node = (uint32_t)tally->last_plus_one.count;
         node-- && profile_check_expansion(sums->load->profile, tally->entries.count, input_size);)
        for (uint32_t next = tally_last_plus_one(tally, node); next;) {
            struct tally_entry entry = tally->entries.items[next - 1];
            next = entry.previous_plus_one;
            uint32_t metric_id = column_metric(entry.column);
            enum side side = column_side(entry.column);
            const struct tally_entry *other_side =
                tally_find(tally, entry.thread, node, column_index(metric_id, !side));
            if (side == EXCLUSIVE && other_side)
                continue;
            double exclusive =
                side == EXCLUSIVE ? 0 : fmax(entry.value - (other_side ? other_side->value : 0), 0);
            const struct cali_metric *metric = &sums->metrics.items[metric_id];
            if (metric->kind != COST_CALLS) {
                tally_add(raw_values, entry.thread, node, column_index(metric->number, INCLUSIVE),
                          entry.value);
                tally_add(raw_values, entry.thread, node, column_index(metric->number, EXCLUSIVE),
                          exclusive);
            } else if (node) {
                tally_add(raw_values, entry.thread, node, CALLS_COLUMN, exclusive);
            }
            if (node)
                tally_add(tally, entry.thread, sums->merger.nodes.items[node].parent,
                          column_index(metric_id, EXCLUSIVE), entry.value);
        }
}

/* Gives the merger the statistics, and fills in the nodes that no record mentions: a statistic is
 * unknown there, and the calls are 0. */
static void add_statistics_and_zero_calls(struct cali_sums *sums)
{
    for (uint32_t at = 0; at < sums->metrics.count; at++) {
        const struct cali_metric *metric = &sums->metrics.items[at];
        for (uint32_t node = 0; node < sums->merger.nodes.count; node++) {
            if (metric->kind == COST_CALLS && kind_is_frame(sums->merger.nodes.items[node].kind))
                tally_add(&sums->merger.raw_values, 0, node, CALLS_COLUMN, 0);
            if (metric->kind != COST_STATISTIC || metric->number == NO_ID)
                continue;
            const struct tally_entry *found =
                tally_find(&sums->stored, 0, node, column_index(at, INCLUSIVE));
            tally_add(&sums->merger.raw_values, 0, node, column_index(metric->number, INCLUSIVE),
                      found ? found->value : NAN);
        }
    }
}

void cali_sums_commit(struct cali_sums *sums)
{
    struct recipients recipients = add_threads(sums);
    struct tally inclusive = {0};
    add_metrics(sums);
    distribute_costs(sums, &recipients, &inclusive);
    subtract_children(sums, &inclusive);
    if (profile_check_expansion(sums->load->profile, sums->metrics.count * sums->merger.nodes.count,
                                sums->stored.entries.count + sums->merger.nodes.count))
        add_statistics_and_zero_calls(sums);
    tally_free(&inclusive);
    tally_free(&sums->stored);
    array_free(&recipients.threads);
    free(recipients.by_source);
    merger_commit(&sums->merger);
}

void cali_sums_free(struct cali_sums *sums)
{
    merger_free(&sums->merger);
    array_free(&sums->metrics);
    array_free(&sums->sources);
    index_free(&sums->metric_index);
    index_free(&sums->source_index);
    tally_free(&sums->stored);
    map_free(&sums->has_exclusive);
}
