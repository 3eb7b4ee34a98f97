#include "study/run.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/error.h"
#include "base/memory.h"
#include "classify/events.h"
#include "model/code.h"
#include "model/metric.h"
#include "model/threads/threads.h"
#include "model/values.h"
#include "study/shapes/shape.h"

#include <math.h>
#include <stdlib.h>

/* Whether the selected threads have no values in a metric. Either the metric is not stored by
 * thread, or a selected thread has only a trace, which makes its total NaN. */
static bool is_unknown_for_threads(const struct run *run, size_t metric)
{
    return run->is_partial && (run->profile->metrics.items[metric].no_threads ||
                               (run->loaded->times.is_separate_metric &&
                                isnan(run->stored_totals[column_index(metric, INCLUSIVE)])));
}

static void evaluate(const struct run *run, double *row, bool merged, const double *totals)
{
    const struct profile *profile = run->profile;
    merged |= run->is_partial && run->selected.count > 1;
    for (size_t at = 0; at < profile->metrics.count; at++) {
        const struct metric *metric = &profile->metrics.items[at];
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            uint32_t column = column_index(at, side);
            if ((metric->lacks_side[side] && row != totals) || is_unknown_for_threads(run, at))
                row[column] = NAN;
            else if (merged && metric->merge != MERGE_SUM)
                row[column] = metric->merge == MERGE_AS_TOTAL ? run->stored_totals[column] : NAN;
        }
    }
    metrics_evaluate(&profile->metrics, &profile->formula_order, row, totals);
    for (size_t at = 0; run->is_partial && at < profile->metrics.count; at++)
        if (is_unknown_for_threads(run, at))
            row[column_index(at, INCLUSIVE)] = row[column_index(at, EXCLUSIVE)] = NAN;
}

void run_evaluate(const struct run *run, double *row, bool merged)
{
    evaluate(run, row, merged, run->totals);
}

static void find_totals(struct run *run)
{
    const metric_list *metrics = &run->profile->metrics;
    size_t width = column_count(metrics->count);
    double *stored = run->stored_totals = allocate(width, sizeof *stored);
    stored[CALLS_COLUMN] = NAN;
    values_each (cell, run->values, TOTAL_SLOT) {
        uint32_t column = cell.column;
        if (column != CALLS_COLUMN && column_side(column) == INCLUSIVE)
            stored[column] = stored[column + EXCLUSIVE] = cell.value;
    }
    run->totals = duplicate(stored, width, sizeof *stored);
    evaluate(run, run->totals, false, run->totals);
    for (size_t at = 0; at < metrics->count; at++) {
        double *total = &run->totals[column_index(at, INCLUSIVE)];
        enum side known_side = metrics->items[at].lacks_side[INCLUSIVE] ? EXCLUSIVE : INCLUSIVE;
        total[INCLUSIVE] = total[EXCLUSIVE] = total[known_side];
    }
}

static bool outermost_frames_overlap(const struct run *run)
{
    const scope_list *tree = &run->profile->tree;
    const metric_list *metrics = &run->profile->metrics;
    double *sums = allocate(column_count(metrics->count), sizeof *sums);
    for (uint32_t at = 1; at < tree->count;) {
        bool is_frame = kind_is_frame(tree->items[at].kind);
        if (is_frame)
            values_each (cell, run->values, at)
                sums[cell.column] += cell.value;
        at = is_frame ? tree->items[at].end : at + 1;
    }
    const double tolerance = 1.0001; /* allows for rounding in the file */
    bool overlap = false;
    for (size_t metric = 0; metric < metrics->count; metric++) {
        uint32_t column = column_index(metric, INCLUSIVE);
        overlap |= metric_adds_up(metrics, metric) &&
                   sums[column] > run->stored_totals[column] * tolerance;
    }
    free(sums);
    return overlap;
}

static bool read_selected(struct run *run, const struct progress *progress, struct error *error)
{
    const struct threads *threads = &run->profile->threads;
    for (size_t at = 0; at < run->selected.count && !failed(error); at++) {
        struct values thread_values = {0};
        if (progress_report(progress, "reading threads", (double)at / (double)run->selected.count,
                            error) &&
            threads_read(threads, run->selected.items[at],
                         at ? &thread_values : &run->selected_values, progress, error) &&
            at)
            values_add(&run->selected_values, &thread_values);
        values_free(&thread_values);
    }
    error->is_about_input = failed(error);
    return !failed(error);
}

bool run_open(struct run *run, const struct profile *loaded, const struct profile *profile,
              id_list selected, const struct progress *progress, struct error *error)
{
    *run = (struct run){loaded,
                        loaded,
                        profile,
                        shape_of(profile),
                        &profile->values,
                        selected,
                        .is_partial = selected.count && profile->threads.reader,
                        .first_metric = NO_ID};
    if (run->is_partial && !read_selected(run, progress, error))
        return false;
    if (run->is_partial)
        run->values = &run->selected_values;
    find_totals(run);
    run->roots_overlap = profile->why_no_calls && outermost_frames_overlap(run);
    return true;
}

void run_close(struct run *run)
{
    array_free(&run->selected);
    values_free(&run->selected_values);
    free(run->stored_totals);
    free(run->totals);
    buckets_free(&run->lines);
    array_free(&run->renames);
}

bool run_has_own_cost(const struct run *run, uint32_t slot)
{
    values_each (cell, run->values, slot)
        if (cell.column != CALLS_COLUMN && column_side(cell.column) == EXCLUSIVE && cell.value != 0)
            return true;
    return false;
}

struct ids run_lines(struct run *run, uint32_t node)
{
    if (!run->lines.first) {
        const struct graph *graph = &run->profile->graph;
        run->lines = buckets_by(&graph->lines, node, graph->nodes.count);
    }
    return buckets_get(&run->lines, node);
}

/* Ranks a metric as a measure of time. A sampled clock beats an instrumented one, because it also
 * sees inside the timed regions. */
static int rank_as_time(const struct metric *metric)
{
    enum event_meaning meaning = event_meaning(metric);
    if (meaning == MEANS_WALL_TIME || meaning == MEANS_CPU_TIME)
        return metric->period > 0 ? 4 : 3;
    /* A GPU's time comes last, since it shows nothing of what the CPU does meanwhile. */
    if (meaning == MEANS_GPU_TIME)
        return 1;
    return meaning == MEANS_CYCLES ? 2 : 0;
}

uint32_t run_choose_metric(const struct run *run, bool prefers_time)
{
    const metric_list *metrics = &run->profile->metrics;
    uint32_t best = NO_ID;
    int best_score = -1;
    for (uint32_t at = 0; at < metrics->count; at++) {
        const struct metric *metric = &metrics->items[at];
        uint32_t column = column_index(at, INCLUSIVE);
        bool has_cost = values_get(&run->loaded->values, TOTAL_SLOT, column) != 0 ||
                        fabs(run->totals[column]) > 0;
        /* Each criterion outweighs all the later ones together. */
        int score =
            64 * has_cost + 32 * metric_adds_up(metrics, at) +
            4 * (prefers_time && at < run->loaded->metrics.count ? rank_as_time(metric) : 0) +
            2 * !(metric->hidden[INCLUSIVE] && metric->hidden[EXCLUSIVE]) +
            (at == run->loaded->default_metric);
        if (!metric->internal && score > best_score) {
            best = at;
            best_score = score;
        }
    }
    return best;
}
