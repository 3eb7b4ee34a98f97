#include "findings/scaling.h"

#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/progress.h"
#include "model/unit.h"
#include "model/values.h"
#include "study/compare/loss.h"
#include "study/compare/series.h"
#include "study/derive.h"
#include "study/study.h"
#include "study/threads/run_length.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>

/* Fills summary->runs. Returns false if a run lacks the metric, or the user stops the work. */
static bool list_runs(const struct detector *detector)
{
    struct study *study = detector->study;
    struct summary *summary = detector->summary;
    const struct series *series = summary->series;
    ARRAY(double) elapsed = {0};
    bool all_elapsed = detector->table->run_length.is_elapsed;
    for (size_t position = 0; position < series->runs.count; position++) {
        uint32_t at = series_run_at(series, position);
        uint32_t metric = at == THIS_RUN
                              ? detector->table->metric
                              : derive_counterpart_in(study, at, detector->table->metric);
        if (metric == NO_ID ||
            !progress_report(study->progress, "comparing runs",
                             (double)position / (double)series->runs.count, &study->error)) {
            array_free(&summary->runs);
            break;
        }
        struct run *run = &study->runs[at];
        struct run_length length = run_length(run, metric);
        double factor = unit_factor(run->profile->metrics.items[metric].unit, summary->metric.unit);
        /* A profile without threads holds the sum of all its workers, which --sizes counts. */
        double longest = length.longest * factor * length.workers / loss_count_workers(study, at);
        array_push(&summary->runs,
                   (struct run_figures){series->runs.items[position].label,
                                        series->runs.items[position].workers, longest, NAN, NAN});
        array_push(&elapsed, length.elapsed / detector->table->run_length.seconds_per_unit);
        all_elapsed &= length.elapsed > 0;
    }
    for (size_t at = 0; at < summary->runs.count && at < elapsed.count; at++) {
        struct run_figures *run = &summary->runs.items[at];
        run->length = all_elapsed ? elapsed.items[at] : run->length;
        run->speed_up = summary->runs.items->length / run->length;
        if (series->kind == SERIES_HISTORY)
            continue;
        run->efficiency = run->speed_up * series_ideal_factor(series, at);
        /* This matters only in weak scaling, where it is the growth of the work per second. */
        run->speed_up = run->efficiency * run->workers / summary->runs.items->workers;
    }
    array_free(&elapsed);
    summary->runs_are_elapsed = all_elapsed;
    return summary->runs.count > 0;
}

/* In strong scaling, returns the workers of a smaller run that is nearly as fast; else 0. */
static uint32_t find_enough_workers(const struct summary *summary, size_t position)
{
    const struct run_figures *runs = summary->runs.items;
    for (size_t at = 0; summary->series->kind == SERIES_STRONG && at < position; at++)
        if (runs[at].workers < runs[position].workers &&
            runs[position].length > (1 - NOTABLE) * runs[at].length)
            return runs[at].workers;
    return 0;
}

static bool is_wasteful(const struct summary *summary, size_t position)
{
    const struct run_figures *runs = summary->runs.items;
    return find_enough_workers(summary, position) ||
           (runs[position].efficiency < MAJORITY && runs[position].workers > runs->workers);
}

/* In weak scaling, a larger problem may need more iterations. Returns the factor by which calls per
 * worker grew from the first run to the last: the lower quartile over often-called procedures. */
static double growth_of_calls(struct study *study)
{
    enum { MIN_CALLS = 10, MIN_PROCEDURES = 2 };
    struct view *view =
        view_new(study, (struct layout){.kind = VIEW_FLAT},
                 (struct sort_order){.metric = study->loss}, NULL, NULL, &study->error);
    struct rows rows = view ? row_children(view, &view->root) : (struct rows){0};
    ARRAY(double) factors = {0};
    for (uint32_t at = 0; at < rows.count; at++) {
        double first = rows.at[at]->values[study->runs[BASELINE].offset + CALLS_COLUMN] /
                       loss_count_workers(study, BASELINE);
        double last = rows.at[at]->values[CALLS_COLUMN] / loss_count_workers(study, THIS_RUN);
        if (first >= MIN_CALLS && last > 0)
            array_push(&factors, last / first);
    }
    array_sort(&factors, doubles_ascending);
    double growth = factors.count < MIN_PROCEDURES ? 1 : factors.items[factors.count / 4];
    array_free(&factors);
    view_free(view);
    return growth;
}

void scaling_find(const struct detector *detector)
{
    const struct summary *summary = detector->summary;
    if (!summary->series || !list_runs(detector) || summary->series->kind == SERIES_HISTORY ||
        !detector->table->is_time_like)
        return;
    struct run_figures last = array_last(&summary->runs);
    struct scaling_limit limit = {.position = (uint32_t)summary->runs.count};
    while (limit.position > 1 && is_wasteful(summary, limit.position - 1))
        limit.position--;
    if (summary->series->kind == SERIES_WEAK && last.efficiency * (1 + SUBSTANTIAL) <= 1) {
        double growth = growth_of_calls(detector->study);
        limit.growth_of_calls = growth >= 1 + SUBSTANTIAL ? growth : 0;
    }
    if (limit.position == summary->runs.count && limit.growth_of_calls == 0)
        return;
    limit.enough_workers =
        limit.position < summary->runs.count ? find_enough_workers(summary, limit.position) : 0;
    struct finding *finding =
        detector_add(detector, FINDING_SCALING, FORM_SCALING_LIMIT, NO_PROCEDURE, NAN);
    finding->urgency = IS_CHANGE;
    finding->share = fmax(0, 1 - last.efficiency);
    finding->limit = limit;
    finding->evidence = (struct evidence){EVIDENCE_FLAT, .is_change = true};
}
