#include "view/gate.h"

#include "base/error.h"
#include "model/profile.h"
#include "model/values.h"
#include "study/compare/run_change.h"
#include "study/compare/significance.h"
#include "study/study.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BLAMED = 5 };

double gate_parse_percent(const char *text)
{
    char *end;
    double percent = strtod(text, &end);
    bool is_plain = end > text && strspn(text, "0123456789.") == (size_t)(end - text);
    return is_plain && isfinite(percent) && !end[*end == '%'] ? percent : NAN;
}

/* Adds the change to the list if it is a significant growth by more than the fraction. */
static void add_if_grown(const char *name, struct change change, double fraction,
                         growth_list *grown)
{
    const double tolerance = 1e-9;
    if (change.is_significant &&
        change.now - change.before > (fraction + tolerance) * fabs(change.before))
        array_push(grown, (struct growth){name, change.before, change.now});
}

static void judge_run(struct gate *gate, struct study *study, uint32_t change_metric,
                      double fraction)
{
    struct run_change run_change = study_run_change(study, change_metric);
    if (run_change.is_elapsed)
        add_if_grown("Elapsed time", run_change.measures[RUN_LENGTH], fraction, &gate->over_limit);
    if (run_change.workers_before > 1 || run_change.workers_now > 1)
        add_if_grown("Longest worker", run_change.measures[RUN_LONGEST_WORKER], fraction,
                     &gate->over_limit);
    add_if_grown("Total", run_change.measures[RUN_TOTAL], fraction, &gate->over_limit);
    if (run_change.workers_before != run_change.workers_now &&
        study->infos.items[change_metric].adds_up)
        array_push(&study->warnings,
                   profile_sprintf(study_profile(study),
                                   "the number of workers went from %u to %u, so --fail-above does "
                                   "not judge their total",
                                   run_change.workers_before, run_change.workers_now));
}

static bool has_estimated_stacks(const struct study *study)
{
    for (size_t run = 0; run < study->run_count; run++)
        if (study->runs[run].loaded->has_estimated_stacks)
            return true;
    return false;
}

/* Returns the change's column on `side`, or on the other side if the row's value is unknown there.
 * If stacks are estimates, only exclusive costs are exact, so those are judged. */
static uint32_t column_to_judge(const struct view *view, const struct row *row,
                                uint32_t change_metric, enum side side)
{
    if (has_estimated_stacks(view->study))
        return column_index(change_metric, EXCLUSIVE);
    return column_index(change_metric,
                        isnan(row->values[column_index(change_metric, side)]) ? !side : side);
}

static double cost_in_both_runs(const struct view *view, const struct row *row, uint32_t column)
{
    struct compared_metrics compared = study_compared(view->study, column_metric(column));
    return fmax(0, fabs(row->values[column_index(compared.before, column_side(column))]) +
                       fabs(row->values[column_index(compared.now, column_side(column))]));
}

/* The more rows are judged, the likelier it is that one looks changed by chance. So the rows divide
 * one false-alarm rate in proportion to their costs, and a hot spot is judged almost as strictly as
 * if it were the only row. */
static void judge_rows(struct gate *gate, const struct view *view, struct rows rows,
                       uint32_t change_metric, enum side side, double fraction)
{
    double total_cost = 0;
    for (uint32_t at = 0; at < rows.count; at++)
        total_cost += cost_in_both_runs(view, rows.at[at],
                                        column_to_judge(view, rows.at[at], change_metric, side));
    for (uint32_t at = 0; total_cost > 0 && at < rows.count; at++) {
        const struct row *row = rows.at[at];
        uint32_t column = column_to_judge(view, row, change_metric, side);
        add_if_grown(row_facts(view, row).name,
                     change_of_row_among(view->study, row->values, column,
                                         cost_in_both_runs(view, row, column) / total_cost),
                     fraction, &gate->over_limit);
    }
}

/* Returns why the run is incomplete, or NULL. Missing costs could hide any growth. But if the
 * baseline is incomplete too and has the same total, it is taken to be the same recording, and
 * nothing is reported. */
static const char *find_missing_costs(const struct study *study, uint32_t change_metric)
{
    const double tolerance = 1e-9;
    const char *missing = profile_why_incomplete(study->runs[THIS_RUN].loaded);
    double total = study->totals[column_index(study_compared(study, change_metric).now, INCLUSIVE)];
    bool is_same_recording =
        profile_why_incomplete(study->runs[BASELINE].loaded) &&
        fabs(study->totals[column_index(change_metric, INCLUSIVE)]) <= tolerance * fabs(total);
    return is_same_recording ? NULL : missing;
}

static void list_blamed_procedures(struct gate *gate, struct study *study, uint32_t change_metric,
                                   struct error *error)
{
    const double min_share_of_largest = 0.05;
    struct view *view =
        view_new(study, (struct layout){.kind = VIEW_FLAT},
                 (struct sort_order){change_metric, .key = SORT_EXCLUSIVE}, NULL, NULL, error);
    struct rows rows = view ? row_children(view, &view->root) : (struct rows){0};
    uint32_t column = column_index(change_metric, EXCLUSIVE);
    growth_list *blamed = &gate->blamed;
    for (uint32_t at = 0; at < rows.count && blamed->count < MAX_BLAMED; at++)
        if (!blamed->count ||
            rows.at[at]->values[column] >=
                min_share_of_largest * (blamed->items->now - blamed->items->before))
            add_if_grown(row_facts(view, rows.at[at]).name,
                         change_of_row(study, rows.at[at]->values, column), 0, blamed);
    view_free(view);
}

bool gate_judge(struct gate *gate, const struct request *request, struct study *study,
                double percent, struct error *error)
{
    *gate = (struct gate){0};
    struct sort_order order;
    if (!request_sort_order(request, study, &order, error))
        return false;
    uint32_t change_metric = study_find_change(study, order.metric);
    if (change_metric == NO_ID)
        return fail(error, "--fail-above needs a metric that the earlier run has too");
    gate->metric = study->infos.items[change_metric].base;
    gate->missing_costs = find_missing_costs(study, change_metric);
    gate->noise_description = change_describe_noise(study, change_metric);

    struct view *view =
        view_new(study, request->layout, (struct sort_order){change_metric, .key = SORT_INCLUSIVE},
                 NULL, request->focus, error);
    if (!view)
        return false;
    if (isnan(study->totals[column_index(change_metric, INCLUSIVE)]) && !request->focus)
        fail(error, "--fail-above cannot judge %s, whose total is unknown; name rows with --focus",
             study->metrics.items[gate->metric].name);
    judge_run(gate, study, change_metric, percent / 100);
    bool run_failed = gate->over_limit.count > 0;
    struct rows focused = request->focus ? row_children(view, &view->root) : (struct rows){0};
    enum side side = request->sort == SORT_EXCLUSIVE ? EXCLUSIVE : INCLUSIVE;
    judge_rows(gate, view, focused, change_metric, side, percent / 100);
    if (focused.count && side == INCLUSIVE && has_estimated_stacks(study))
        array_push(&study->warnings,
                   "a run that was saved from a call graph has only estimates of its "
                   "inclusive costs, so --fail-above judges each row's exclusive cost");
    gate->focus_is_empty = request->focus && !focused.count;
    view_free(view);
    if (run_failed && study->infos.items[change_metric].adds_up)
        list_blamed_procedures(gate, study, change_metric, error);
    if (failed(&study->error)) {
        *error = study->error;
        error->is_about_input = true;
    }
    return !failed(error);
}

void gate_free(struct gate *gate)
{
    array_free(&gate->over_limit);
    array_free(&gate->blamed);
}
