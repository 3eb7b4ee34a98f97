#include "study/threads/spread.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "classify/events.h"
#include "model/profile.h"
#include "model/threads/few_threads.h"
#include "model/values.h"
#include "study/run.h"
#include "study/shapes/cost_table.h"
#include "study/shapes/part.h"
#include "study/shapes/shape.h"
#include "study/threads/lanes.h"
#include "study/threads/run_cache.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    enum statistic statistic;
    const char *description;
} statistics[SPREAD_METRICS] = {
    {STATISTIC_MINIMUM, "the smallest value of any worker"},
    {STATISTIC_MEAN, "the mean over all workers"},
    {STATISTIC_MAXIMUM, "the largest value of any worker"},
    {STATISTIC_IMBALANCE, "max minus mean: what balancing could save"},
};

/* Returns a new list of the profile's metrics that a metric is made from. A metric of the profile
 * is the first entry of its own list. */
static id_list find_operands(const struct study *study, uint32_t metric)
{
    bool *seen = allocate(study->metrics.count, sizeof *seen);
    id_list pending = {0};
    id_list operands = {0};
    array_push(&pending, metric);
    while (pending.count) {
        uint32_t next = array_pop(&pending);
        if (seen[next])
            continue;
        seen[next] = true;
        if (next < study_profile(study)->metrics.count)
            array_push(&operands, next);
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            const struct expr *formula = study->metrics.items[next].formula[side];
            bool is_of_other_run =
                next >= study_profile(study)->metrics.count && next < study->measured_count;
            for (size_t i = 0; formula && !is_of_other_run && i < formula->steps.count; i++) {
                const struct expr_step *step = &formula->steps.items[i];
                if (step->kind == STEP_COLUMN && step->column != CALLS_COLUMN)
                    array_push(&pending, column_metric(step->column));
            }
        }
    }
    free(seen);
    array_free(&pending);
    return operands;
}

static double *measure_total(const struct cost_reader *reader)
{
    double *table = cost_table_new(reader);
    cost_table_add(reader, TOTAL_SLOT, READ_INCLUSIVE, table);
    for (size_t metric = 0; metric < reader->metric_count; metric++)
        memcpy(cost_table_column(reader, table, metric, EXCLUSIVE),
               cost_table_column(reader, table, metric, INCLUSIVE),
               reader->per_column * sizeof *table);
    return table;
}

/* Returns a new table of the part's costs. In a call graph, a row's cost depends on its parent's,
 * so the row's ancestors are measured first. */
static double *measure_part(const struct cost_reader *reader, const struct part *part,
                            unsigned *marks)
{
    const struct shape_methods *methods = methods_for_part(reader->run, part);
    ARRAY(const struct part *) path = {0};
    do
        array_push(&path, part);
    while (methods->is_unfolded && part_follows_calls(part) && (part = part->parent));

    double *parent_table = NULL;
    while (path.count) {
        double *table = cost_table_new(reader);
        *marks = methods->measure(reader, array_pop(&path), parent_table, table);
        free(parent_table);
        parent_table = table;
    }
    array_free(&path);
    return parent_table;
}

/* Evaluates a metric for each lane, from that lane's operands. */
static void evaluate_lanes(const struct study *study, const struct cost_reader *reader,
                           const double *table, unsigned marks, uint32_t metric,
                           struct spread spreads[SIDE_COUNT])
{
    struct run lane_run = *reader->run;
    lane_run.is_partial = lane_run.profile->threads.count > 1;
    lane_run.selected = (id_list){0};
    double *row = allocate(study_width(study), sizeof *row);
    for (size_t lane = 0; lane < reader->per_column; lane++) {
        for (size_t column = 0; column < study_width(study); column++)
            row[column] = NAN;
        row[CALLS_COLUMN] = table[lane];
        for (size_t at = 0; at < reader->metric_count; at++)
            for (enum side side = 0; side < SIDE_COUNT; side++)
                row[column_index(reader->metrics[at], side)] =
                    table[column_index(at, side) * reader->per_column + lane];
        run_evaluate(&lane_run, row, marks & MERGED);
        study_evaluate(study, row, study->measured_count, metric + 1);
        for (enum side side = 0; side < SIDE_COUNT; side++)
            spreads[side].values[lane] = row[column_index(metric, side)];
    }
    free(row);
}

static struct spread_band band_between(const struct spread *spread, size_t first, size_t end)
{
    struct spread_band band = {(uint32_t)first, (uint32_t)(end - first), NAN, NAN,
                               (uint32_t)first, (uint32_t)first};
    for (size_t lane = first; lane < end; lane++) {
        double value = spread->values[lane];
        if (value < band.minimum || isnan(band.minimum)) {
            band.minimum = value;
            band.min_lane = (uint32_t)lane;
        }
        if (value > band.maximum || isnan(band.maximum)) {
            band.maximum = value;
            band.max_lane = (uint32_t)lane;
        }
    }
    return band;
}

/* Computes min, mean and max over `lane_count` lanes. If there are fewer values, the last one
 * counts for all the remaining lanes. */
static void compute_statistics(struct spread *spread, size_t lane_count)
{
    struct spread_band all = band_between(spread, 0, spread->count);
    double sum = 0;
    size_t known = 0;
    for (size_t lane = 0; lane < spread->count; lane++) {
        size_t weight = lane + 1 < spread->count ? 1 : lane_count - lane;
        known += isnan(spread->values[lane]) ? 0 : weight;
        sum += isnan(spread->values[lane]) ? 0 : (double)weight * spread->values[lane];
    }
    /* Rounding must not move the mean outside the minimum and maximum. */
    double mean = known ? fmax(all.minimum, fmin(all.maximum, sum / (double)known)) : NAN;
    *spread = (struct spread){spread->count, spread->values, all.minimum, mean,
                              all.maximum,   all.min_lane,   all.max_lane};
}

/* For a sparse table (struct sparse_threads), numbers the lanes of the listed threads from 0, and
 * adds one last lane that stands for all other lanes, if there are any. Returns the number of
 * lanes. */
static size_t number_few_lanes(const struct lanes *lanes, const struct few_threads *threads,
                               uint32_t of_thread[FEW_THREADS + 1])
{
    struct few_threads found = {0};
    for (uint32_t at = 0; at < FEW_THREADS; at++) {
        uint32_t lane = at < threads->count ? lanes->of_thread[threads->items[at]] : NO_ID;
        of_thread[at] = lane == NO_ID ? NO_ID : few_threads_find_or_add(&found, lane);
    }
    bool has_others = found.count < lanes->first_threads.count;
    of_thread[FEW_THREADS] = has_others ? found.count : NO_ID;
    return found.count + has_others;
}

/* Sums a table by thread into a new one by lane, frees the old one, and sets the reader's
 * `per_column` to match. Formulas are computed afterwards, since ratios cannot be summed. */
static double *fold_into_lanes(struct cost_reader *reader, double *table, const struct lanes *lanes)
{
    size_t threads = reader->per_column;
    uint32_t of_thread[FEW_THREADS + 1];
    struct lanes sparse_lanes = {.of_thread = of_thread};
    reader->per_column = reader->sparse
                             ? number_few_lanes(lanes, &reader->sparse->threads, of_thread)
                             : lanes->first_threads.count;
    double *folded = cost_table_new(reader);
    for (size_t column = 0; column < column_count(reader->metric_count); column++)
        lanes_sum_threads(reader->sparse ? &sparse_lanes : lanes, table + column * threads, threads,
                          folded + column * reader->per_column);
    free(table);
    return folded;
}

/* Does the work of spread_measure. With `sparse`, only the minimum, mean and maximum are valid, and
 * the result is false if the sparse table has overflowed. */
static bool measure_spread(struct study *study, const struct part *part, uint32_t metric,
                           struct sparse_threads *sparse, struct spread spreads[SIDE_COUNT])
{
    const struct lanes *lanes = run_lanes(&study->runs[THIS_RUN]);
    size_t threads = study_profile(study)->threads.count;
    id_list operands = find_operands(study, metric);
    struct cost_reader reader = {&study->runs[THIS_RUN],
                                 sparse ? FEW_THREADS + 1 : threads,
                                 operands.count,
                                 operands.count ? operands.items : &metric,
                                 study->progress,
                                 &study->error,
                                 sparse};
    unsigned marks = 0;
    double *table = part ? measure_part(&reader, part, &marks) : measure_total(&reader);
    if (sparse && sparse->overflows) {
        free(table);
        array_free(&operands);
        return false;
    }
    bool lanes_may_merge_threads = (lanes->per == PER_RANK || lanes->per == PER_NODE) &&
                                   lanes->first_threads.count + lanes->helper_count < threads;
    marks |= lanes_may_merge_threads ? MERGED : 0;
    table = fold_into_lanes(&reader, table, lanes);
    size_t count = reader.per_column;

    const struct metric *definition = &study->metrics.items[metric];
    bool is_plain_sum = metric < study_profile(study)->metrics.count && !definition->no_threads &&
                        definition->merge == MERGE_SUM;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        is_plain_sum &= !definition->formula[side] && !definition->lacks_side[side];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        double *values = is_plain_sum ? duplicate(cost_table_column(&reader, table, 0, side), count,
                                                  sizeof *table)
                                      : allocate(count, sizeof *table);
        spreads[side] = (struct spread){.count = count, .values = values};
    }
    if (!is_plain_sum)
        evaluate_lanes(study, &reader, table, marks, metric, spreads);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        compute_statistics(&spreads[side], lanes->first_threads.count);
    free(table);
    array_free(&operands);
    return true;
}

void spread_measure(struct study *study, const struct part *part, uint32_t metric,
                    struct spread spreads[SIDE_COUNT])
{
    measure_spread(study, part, metric, NULL, spreads);
}

/* Measures only the minimum, mean and maximum. If there are many more threads than a sparse table
 * holds, that faster table is tried first. */
static void measure_statistics(struct study *study, const struct part *part, uint32_t metric,
                               struct spread spreads[SIDE_COUNT])
{
    const struct threads *threads = &study_profile(study)->threads;
    bool may_be_sparse = threads->add_per_thread_few && threads->count >= 4 * FEW_THREADS;
    if (!may_be_sparse ||
        !measure_spread(study, part, metric, &(struct sparse_threads){0}, spreads))
        measure_spread(study, part, metric, NULL, spreads);
}

void spread_free(struct spread spreads[SIDE_COUNT])
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        free(spreads[side].values);
        spreads[side] = (struct spread){0};
    }
}

static size_t band_start(const struct spread *spread, size_t band, size_t bands)
{
    return (band * spread->count + bands - 1) / bands;
}

struct spread_band spread_band(const struct spread *spread, size_t band, size_t bands)
{
    return band_between(spread, band_start(spread, band, bands),
                        band_start(spread, band + 1, bands));
}

size_t spread_band_of_lane(const struct spread *spread, uint32_t lane, size_t bands)
{
    return lane * bands / spread->count;
}

struct metric_info spread_info(uint32_t metric, size_t position)
{
    return (struct metric_info){metric, THIS_RUN, statistics[position].statistic,
                                .source = FROM_OTHER_METRIC};
}

struct metric_info spread_imbalance_info(uint32_t metric)
{
    return spread_info(metric, SPREAD_METRICS - 1);
}

static bool holds_only_sum(const struct study *study, uint32_t metric)
{
    const struct profile *loaded = study->runs[THIS_RUN].loaded;
    return loaded->threads.count == 1 && loaded->summed_workers > 1 &&
           !spread_is_stored(study, metric);
}

void spread_add_metrics(struct study *study, uint32_t metric)
{
    if (holds_only_sum(study, metric))
        array_push(&study->warnings, "the profile holds only the sum of its workers, so their min, "
                                     "max and imbalance are unknown");
    study->first_spread_metric = (uint32_t)study->metrics.count;
    struct metric subject = study->metrics.items[metric];
    for (unsigned i = 0; i < COUNT_OF(statistics); i++) {
        struct metric statistic = {
            study_make_metric_name(study, spread_info(metric, i)),
            subject.unit,
            statistics[i].description,
            .lacks_side = {subject.lacks_side[INCLUSIVE], subject.lacks_side[EXCLUSIVE]},
        };
        study_add_metric(study, statistic, spread_info(metric, i));
    }
}

static uint32_t stored_statistic(const struct study *study, uint32_t metric, const char *word)
{
    const struct profile *profile = study_profile(study);
    return profile->threads.count == 1 && metric < profile->metrics.count
               ? event_find_statistic(&profile->metrics, metric, word)
               : NO_ID;
}

bool spread_is_stored(const struct study *study, uint32_t metric)
{
    return stored_statistic(study, metric, "Mean") != NO_ID &&
           stored_statistic(study, metric, "Max") != NO_ID;
}

static void read_stored_statistics(const struct study *study, uint32_t metric, const double *values,
                                   struct spread spreads[SIDE_COUNT])
{
    uint32_t minimum = stored_statistic(study, metric, "Min");
    uint32_t mean = stored_statistic(study, metric, "Mean");
    uint32_t maximum = stored_statistic(study, metric, "Max");
    for (enum side side = 0; side < SIDE_COUNT; side++)
        spreads[side] =
            (struct spread){.minimum = minimum == NO_ID ? NAN : values[column_index(minimum, side)],
                            .mean = values[column_index(mean, side)],
                            .maximum = values[column_index(maximum, side)]};
}

/* If the profile has only the sum of its workers, only their mean is known. */
static void compute_mean_only(const struct study *study, uint32_t metric, const double *values,
                              struct spread spreads[SIDE_COUNT])
{
    double workers = study->infos.items[metric].adds_up
                         ? (double)study->runs[THIS_RUN].loaded->summed_workers
                         : NAN;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        spreads[side] = (struct spread){
            .minimum = NAN, .mean = values[column_index(metric, side)] / workers, .maximum = NAN};
}

void spread_fill_columns(struct study *study, const struct part *part, bool is_total,
                         double *values)
{
    struct spread spreads[SIDE_COUNT] = {0};
    uint32_t metric = study->infos.items[study->first_spread_metric].base;
    if (spread_is_stored(study, metric))
        read_stored_statistics(study, metric, values, spreads);
    else if (holds_only_sum(study, metric))
        compute_mean_only(study, metric, values, spreads);
    else if ((part || is_total) && !failed(&study->error))
        measure_statistics(study, part, metric, spreads);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct spread *spread = &spreads[side];
        double results[] = {spread->minimum, spread->mean, spread->maximum,
                            spread->maximum - spread->mean};
        for (size_t i = 0; i < COUNT_OF(results); i++)
            values[column_index(study->first_spread_metric + i, side)] =
                failed(&study->error) ? NAN : results[i];
    }
    spread_free(spreads);
}
