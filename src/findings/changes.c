/* Changes are read from the flat view by owner, so they and their noise agree with the table. */
#include "findings/changes.h"

#include "analysis/account.h"
#include "analysis/attribution.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "findings/places.h"
#include "model/values.h"
#include "study/compare/history.h"
#include "study/compare/loss.h"
#include "study/compare/run_change.h"
#include "study/compare/significance.h"
#include "study/derive.h"
#include "study/study.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_CHANGES = 3 };

struct changed_row {
    struct row *row;
    struct change change;
    double size; /* the change of an average worker; 0 if it is not worth reporting */
};

struct comparison {
    const struct detector *detector;
    struct study *study;
    bool is_scaling;
    uint32_t metric, column; /* of the change, or in a series of the scaling loss */
    struct run_change whole;
    double length, net_length; /* of the longer of the two runs */
    struct view *view;
    ARRAY(struct changed_row) rows;
};

/* A series has the costs of an average worker, but a pair of runs has sums. If the pair's numbers
 * of workers differ, the sum must have changed in the same direction as the mean. */
static struct changed_row measure_row(const struct comparison *comparison, struct row *row)
{
    struct change change = change_of_row(comparison->study, row->values, comparison->column);
    double sum_change = change.now - change.before;
    double size = comparison->study->settings.series
                      ? sum_change
                      : change.now / comparison->whole.workers_now -
                            change.before / comparison->whole.workers_before;
    bool is_notable = change.is_significant && size * sum_change > 0 &&
                      (size > 0 || !comparison->is_scaling) &&
                      fabs(size) >= NOTABLE * comparison->net_length;
    return (struct changed_row){row, change, is_notable ? size : 0};
}

static int by_size(const void *left, const void *right)
{
    const struct changed_row *a = left;
    const struct changed_row *b = right;
    return fabs(a->size) != fabs(b->size) ? COMPARE(fabs(b->size), fabs(a->size))
                                          : COMPARE(a->row->position, b->row->position);
}

/* Whether other procedures offset most of the change, where either they or this procedure are in
 * only one of the runs. That suggests that code was only renamed or inlined. */
static bool cost_has_moved(const struct comparison *comparison, struct changed_row changed)
{
    double delta = changed.change.now - changed.change.before;
    bool is_in_both = changed.change.now != 0 && changed.change.before != 0;
    double elsewhere = 0;
    struct rows others = row_children(comparison->view, changed.row->parent);
    for (uint32_t at = 0; at < others.count; at++) {
        struct change other =
            change_of_row(comparison->study, others.at[at]->values, comparison->column);
        if (!is_in_both || other.now == 0 || other.before == 0)
            elsewhere += fmax(0, (other.before - other.now) / delta);
    }
    struct change activity =
        change_of_row(comparison->study, changed.row->parent->values, comparison->column);
    return (activity.now - activity.before) / delta < MAJORITY && elsewhere >= MAJORITY;
}

/* Lists the deepest rows that explain a change: procedures, or else a whole activity. Leaves out
 * waiting for a core, and idle time if the run has helpers, whose sleep delays nobody. */
static void list_rows(struct comparison *comparison)
{
    struct change length = comparison->whole.measures[RUN_LENGTH];
    struct rows activities = row_children(comparison->view, &comparison->view->root);
    for (uint32_t a = 0; a < activities.count; a++) {
        uint32_t activity = row_part(activities.at[a])->activity;
        if (activity == ACTIVITY_CORE_WAIT ||
            (activity == ACTIVITY_IDLE && comparison->detector->summary->helpers))
            continue;
        size_t old_count = comparison->rows.count;
        struct rows owners = row_children(comparison->view, activities.at[a]);
        for (uint32_t at = 0; at < owners.count; at++) {
            struct changed_row changed = measure_row(comparison, owners.at[at]);
            if (changed.size != 0 && !cost_has_moved(comparison, changed))
                array_push(&comparison->rows, changed);
        }
        struct changed_row whole = measure_row(comparison, activities.at[a]);
        if (old_count == comparison->rows.count && whole.size != 0 && activity != ACTIVITY_COMPUTE)
            array_push(&comparison->rows, whole);
    }
    /* Drop rows that moved against a changed elapsed time: a faster run may spin more. */
    size_t kept = 0;
    array_each (each, &comparison->rows)
        if (!length.is_significant || (length.now - length.before) * each->size > 0 ||
            !comparison->whole.is_elapsed)
            comparison->rows.items[kept++] = *each;
    comparison->rows.count = kept;
    array_sort(&comparison->rows, by_size);
}

static struct finding *add_change(const struct comparison *comparison, struct difference difference,
                                  double size)
{
    enum finding_kind kind = comparison->is_scaling ? FINDING_SCALING
                             : size > 0             ? FINDING_REGRESSION
                                                    : FINDING_IMPROVEMENT;
    struct finding *finding = detector_add(comparison->detector, kind, FORM_DIFFERENCE,
                                           NO_PROCEDURE, size > 0 ? size : NAN);
    finding->urgency = IS_CHANGE;
    finding->share = fmin(1, fabs(size) / comparison->length);
    finding->difference = difference;
    finding->evidence =
        (struct evidence){EVIDENCE_OWNERS, .procedure = difference.procedure, difference.activity,
                          .is_change = true, .undoes_hiding = true};
    return finding;
}

/* Finds the run of a history in which the row changed, if it changed in one step. */
static void find_step(const struct study *study, const struct row *row,
                      struct difference *difference)
{
    double *values = allocate(study->run_count, sizeof *values);
    for (size_t at = 0; at < study->run_count; at++)
        values[at] = loss_value_at(study, row->values, EXCLUSIVE, at);
    size_t step = history_step(values, study->run_count, difference->now > difference->before);
    double jump = values[step] - values[step - 1];
    if (fabs(jump) > MAJORITY * fmax(fabs(difference->now - difference->before),
                                     fabs(difference->now - values[0]))) {
        difference->step_label = study->settings.series->runs.items[step].label;
        difference->before_step = values[step - 1];
        difference->after_step = values[step];
    }
    free(values);
}

static bool is_work(const struct row *row)
{
    return activity_class(row_part(row->level > 1 ? row->parent : row)->activity) == CLASS_WORK;
}

static void report_row(const struct comparison *comparison, struct changed_row changed)
{
    const struct study *study = comparison->study;
    struct row *owner = changed.row->level > 1 ? changed.row : NULL;
    struct row *activity = owner ? owner->parent : changed.row;
    struct difference difference = {.activity = row_facts(comparison->view, activity).name,
                                    .is_per_worker = study->settings.series != NULL};
    struct row *shown = changed.row;
    struct rows routines = owner ? row_children(comparison->view, owner) : (struct rows){0};
    for (uint32_t at = 0; at < routines.count; at++)
        if (routines.at[at]->values[comparison->column] / owner->values[comparison->column] >=
            NEARLY_ALL)
            shown = routines.at[at];
    if (owner) {
        difference.procedure = row_facts(comparison->view, owner).name;
        difference.file = row_facts(comparison->view, owner).file;
    }
    difference.routine = shown == changed.row ? NULL : row_facts(comparison->view, shown).name;
    struct change change = change_of_row(study, shown->values, comparison->column);
    difference.before = change.before;
    difference.now = change.now;
    if (study->settings.series)
        difference.first = loss_value_at(study, shown->values, EXCLUSIVE, 0);
    if (study_is_history(study))
        find_step(study, shown, &difference);

    struct finding *finding = add_change(comparison, difference, changed.size);
    /* One worker may have all of the growth, and then the run is longer by more than the mean. */
    struct change length = comparison->whole.measures[RUN_LENGTH];
    if (changed.size > 0 && !comparison->is_scaling)
        finding->saving = fmax(finding->saving, fmin(changed.size * comparison->whole.workers_now,
                                                     length.now - length.before));
    /* If work changed in the same direction, a change in waiting is only its symptom. */
    array_each (other, &comparison->rows)
        if (!comparison->is_scaling && !is_work(changed.row) && is_work(other->row) &&
            other->size * changed.size > 0)
            finding->urgency = IS_CAUSE;
    if (owner && owner->parts[THIS_RUN]) {
        finding->procedure = owner->parts[THIS_RUN]->procedure;
        struct item_filter filter = {.procedure = finding->procedure};
        filter.activity_plus_one = activity->parts[THIS_RUN]->activity + 1;
        finding->place = places_hottest(comparison->detector->table, filter, NO_ID).place;
    }
}

/* Finds the part of the account, if any, that explains most of the change in the run's length. */
static void explain_by_account(const struct comparison *comparison, struct difference *difference)
{
    const struct account *now = comparison->detector->account;
    struct run *run = &comparison->study->runs[BASELINE];
    struct attribution table = attribution_new(
        run, derive_counterpart_in(comparison->study, BASELINE, now->table->metric));
    struct account before = account_new(&table);
    double max_share = MAJORITY;
    for (uint32_t part = 1; part < BUILTIN_PART_COUNT; part++) {
        double then = before.shares.items[part] * difference->before;
        double present = now->shares.items[part] * difference->now;
        if ((present - then) / (difference->now - difference->before) > max_share) {
            max_share = (present - then) / (difference->now - difference->before);
            difference->part = account_part_name(now, part);
            difference->part_before = then;
            difference->part_now = present;
        }
    }
    account_free(&before);
    attribution_free(&table);
}

/* Reports a change of the whole run that the rows leave unexplained. So whatever fails --fail-above
 * is either a finding, or is under 5% and appears in the summary's `verdict`. */
static void report_whole_run(const struct comparison *comparison, double explained_rise,
                             double explained_drop)
{
    for (enum run_measure at = 0; at < RUN_MEASURE_COUNT; at++) {
        struct change change = comparison->whole.measures[at];
        double size =
            (change.now - change.before) / (at == RUN_TOTAL ? comparison->whole.workers_now : 1);
        bool is_wanted = at == RUN_LENGTH ? size > 0 || !comparison->is_scaling
                                          : size > 0 && !comparison->is_scaling;
        if (!change.is_significant || !is_wanted ||
            fabs(change.now - change.before) < NOTABLE * fabs(change.before))
            continue;
        if ((size > 0 ? explained_rise : explained_drop) / size >=
            (at == RUN_LENGTH ? MAJORITY : NEGLIGIBLE))
            continue;
        struct difference difference = {.before = change.before,
                                        .now = change.now,
                                        .kind = at == RUN_LENGTH  ? DIFF_LENGTH
                                                : at == RUN_TOTAL ? DIFF_TOTAL
                                                                  : DIFF_LONGEST_WORKER};
        if (at == RUN_LENGTH && comparison->detector->table->is_time_like)
            explain_by_account(comparison, &difference);
        add_change(comparison, difference, size);
        explained_rise = fmax(explained_rise, size);
    }
}

static struct verdict make_verdict(const struct comparison *comparison)
{
    struct change length = comparison->whole.measures[RUN_LENGTH];
    struct change total = comparison->whole.measures[RUN_TOTAL];
    bool only_total_grew = total.is_significant && total.now > total.before &&
                           !(length.is_significant && length.now > length.before);
    bool has_changed = false;
    for (enum run_measure at = 0; at < RUN_MEASURE_COUNT; at++)
        has_changed |= comparison->whole.measures[at].is_significant;
    return (struct verdict){has_changed || comparison->rows.count ? CHANGED : WITHIN_NOISE,
                            length.before,
                            length.now,
                            only_total_grew ? total.before : 0,
                            only_total_grew ? total.now : 0,
                            change_describe_noise(comparison->study, comparison->metric)};
}

void changes_find(const struct detector *detector)
{
    struct study *study = detector->study;
    if (!study_compares(study))
        return;
    struct comparison comparison = {detector, study, !study_shows_improvements(study),
                                    .metric = study_find_change(study, detector->table->metric)};
    if (comparison.metric == NO_ID ||
        study->infos.items[comparison.metric].base != detector->table->metric) {
        detector->summary->verdict.kind = LACKS_METRIC;
        return;
    }
    for (uint32_t at = BASELINE; at < study->run_count; at++)
        study->runs[at].ledger_metric = derive_counterpart_in(study, at, detector->table->metric);
    comparison.column = column_index(comparison.metric, EXCLUSIVE);
    comparison.whole = study_run_change(study, comparison.metric);
    const struct change *measures = comparison.whole.measures;
    double old_length = comparison.is_scaling ? 0 : measures[RUN_LENGTH].before;
    double old_longest = comparison.is_scaling ? 0 : measures[RUN_LONGEST_WORKER].before;
    comparison.length = fmax(detector->table->length, old_length);
    comparison.net_length = fmax(detector->table->net_length, old_longest);
    comparison.view = view_new(study, (struct layout){VIEW_FLAT, .grouping = BY_OWNER},
                               (struct sort_order){comparison.metric, .key = SORT_EXCLUSIVE}, NULL,
                               NULL, &study->error);
    if (comparison.view && comparison.length > 0) {
        list_rows(&comparison);
        double rise = 0;
        double drop = 0;
        for (size_t at = 0; at < comparison.rows.count; at++) {
            if (at < MAX_CHANGES)
                report_row(&comparison, comparison.rows.items[at]);
            rise += fmax(0, comparison.rows.items[at].size);
            drop += fmin(0, comparison.rows.items[at].size);
        }
        report_whole_run(&comparison, rise, drop);
        detector->summary->verdict = make_verdict(&comparison);
    }
    array_free(&comparison.rows);
    view_free(comparison.view);
}
