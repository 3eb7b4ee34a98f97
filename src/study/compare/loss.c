#include "study/compare/loss.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "model/expr.h"
#include "model/profile.h"
#include "model/unit.h"
#include "model/values.h"
#include "study/compare/series.h"
#include "study/derive.h"
#include "study/threads/run_cache.h"
#include "study/threads/selection.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_measured(const struct study *study, uint32_t metric)
{
    return metric < study_profile(study)->metrics.count;
}

bool loss_can_be_subject(const struct study *study, uint32_t metric)
{
    bool *needed = study_mark_operands(study, metric);
    bool is_allowed = true;
    for (uint32_t at = 0; at <= metric; at++)
        is_allowed &= !needed[at] || study->infos.items[at].source != FROM_OTHER_METRIC;
    free(needed);
    return is_allowed;
}

uint32_t loss_find_subject(const struct study *study, const char *name)
{
    uint32_t metric = study_find_metric(study, name);
    const char *last_space = strrchr(name, ' ');
    if (metric == NO_ID && last_space) {
        char *prefix = format_text("%.*s", (int)(last_space - name), name);
        metric = study_find_metric(study, prefix);
        free(prefix);
    }
    metric = metric == NO_ID ? NO_ID : study->infos.items[metric].base;
    return metric != NO_ID && loss_can_be_subject(study, metric) ? metric : NO_ID;
}

static bool is_in_every_run(const struct study *study, uint32_t metric)
{
    for (uint32_t run = 0; run < study->run_count; run++)
        if (derive_comparable_metric(study, run, metric) == NO_ID)
            return false;
    return true;
}

uint32_t loss_default_subject(const struct study *study)
{
    if (study->first_metric == NO_ID || is_in_every_run(study, study->first_metric))
        return study->first_metric;
    array_each (metric, &study->listed)
        if (is_measured(study, *metric) && study->infos.items[*metric].adds_up &&
            is_in_every_run(study, *metric))
            return *metric;
    return study->first_metric;
}

static uint32_t add_internal(struct study *study, struct metric metric)
{
    metric.internal = true;
    return study_add_metric(study, metric, (struct metric_info){0});
}

static uint32_t add_measured_copy(struct study *study, uint32_t run, uint32_t metric,
                                  struct error *error)
{
    struct metric original = study->metrics.items[metric];
    uint32_t index = derive_comparable_metric(study, run, metric);
    if (index == NO_ID) {
        fail(error, "%s has no %s%s%s to compare with that of %s", study->runs[run].loaded->path,
             original.name, original.unit ? " in " : "", original.unit ? original.unit : "",
             study->runs[THIS_RUN].loaded->path);
        return NO_ID;
    }
    struct metric copy = {"", .unit = original.unit};
    derive_set_formulas(study, &copy, &original, "$%u * %.17g", index,
                        unit_factor(study->metrics.items[index].unit, original.unit));
    return add_internal(study, copy);
}

static uint32_t add_formula_copy(struct study *study, uint32_t run, uint32_t metric,
                                 const uint32_t *copies)
{
    struct metric copy = study->metrics.items[metric];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        copy.formula[side] = expr_copy(copy.formula[side]);
        array_each (step, &copy.formula[side]->steps)
            if (expr_step_reads_column(step))
                step->column = step->column == CALLS_COLUMN
                                   ? study->runs[run].offset
                                   : column_index(copies[column_metric(step->column)],
                                                  column_side(step->column));
    }
    return add_internal(study, copy);
}

/* Adds an internal metric with the subject's value in `run`, in the subject's unit, and returns its
 * index. `needed` marks the subject and its operands, which are copied too. */
static uint32_t add_copy_for_run(struct study *study, uint32_t run, uint32_t subject,
                                 const bool *needed, struct error *error)
{
    uint32_t *copies = allocate(subject + 1, sizeof *copies);
    for (uint32_t at = 0; at <= subject && !failed(error); at++)
        if (needed[at])
            copies[at] = is_measured(study, at) ? add_measured_copy(study, run, at, error)
                                                : add_formula_copy(study, run, at, copies);
    uint32_t copy = copies[subject];
    free(copies);
    return copy;
}

uint32_t loss_count_workers(struct study *study, uint32_t run)
{
    const struct series *series = study->settings.series;
    return selection_is_all(study->settings.selection) || study->runs[run].loaded->threads.count < 2
               ? series->runs.items[series_position_of(series, run)].workers
               : run_count_workers(&study->runs[run]);
}

static struct metric_info make_info(const struct study *study, uint32_t subject, uint32_t run,
                                    enum statistic statistic)
{
    struct metric_info info = study->infos.items[subject];
    return (struct metric_info){subject, run, statistic, FROM_OTHER_METRIC, NO_ID, info.adds_up};
}

static void add_run_value_metric(struct study *study, uint32_t subject, uint32_t run, uint32_t copy)
{
    struct metric original = study->metrics.items[subject];
    struct metric_info info = make_info(study, subject, run, STATISTIC_IN_RUN);
    const struct series *series = study->settings.series;
    struct metric value = {
        study_make_metric_name(study, info), original.unit,
        profile_sprintf(study_profile(study), "%s %s", info.adds_up ? "per worker in" : "in",
                        series->runs.items[series_position_of(series, run)].label),
        .no_percent = original.no_percent};
    derive_set_formulas(study, &value, &original, "$%u / %u", copy,
                        info.adds_up ? loss_count_workers(study, run) : 1);
    study_add_metric(study, value, info);
}

static double ideal_factor(const struct study *study, uint32_t subject, size_t position)
{
    return study->infos.items[subject].adds_up
               ? series_ideal_factor(study->settings.series, position)
               : 1;
}

static void add_loss_metric(struct study *study, uint32_t subject)
{
    struct metric original = study->metrics.items[subject];
    uint32_t last = (uint32_t)study->run_count - 1;
    struct metric ideal = {"", .unit = original.unit};
    derive_set_formulas(study, &ideal, &original, "$%u * %.17g", study->first_series_metric,
                        ideal_factor(study, subject, last));
    uint32_t ideal_metric = add_internal(study, ideal);

    struct metric_info info = make_info(study, subject, THIS_RUN, STATISTIC_LOSS);
    struct metric loss = {study_make_metric_name(study, info), original.unit,
                          ideal_factor(study, subject, last) == 1
                              ? "the last run minus the first"
                              : "the last run minus what ideal scaling would give",
                          .no_percent = original.no_percent};
    /* The second factor is 0 if the two values differ only by rounding, so ideal scaling shows no
     * loss. */
    derive_set_formulas(study, &loss, &original,
                        "($%u - $%u) * max(0, sign(abs($%u - $%u) - 1e-13 * abs($%u)))",
                        study->first_series_metric + last, ideal_metric,
                        study->first_series_metric + last, ideal_metric, ideal_metric);
    study->loss = study_add_metric(study, loss, info);
}

bool loss_add_metrics(struct study *study, uint32_t subject, struct error *error)
{
    if (subject == NO_ID)
        return fail(error, "%s has no metric to follow", study->runs[THIS_RUN].loaded->path);
    bool *needed = study_mark_operands(study, subject);
    uint32_t *copies = allocate(study->run_count, sizeof *copies);
    copies[THIS_RUN] = subject;
    for (uint32_t run = BASELINE; run < study->run_count && !failed(error); run++)
        copies[run] = add_copy_for_run(study, run, subject, needed, error);
    study->first_series_metric = (uint32_t)study->metrics.count;
    for (size_t position = 0; position < study->run_count && !failed(error); position++) {
        uint32_t run = series_run_at(study->settings.series, position);
        add_run_value_metric(study, subject, run, copies[run]);
    }
    if (!failed(error))
        add_loss_metric(study, subject);
    free(copies);
    free(needed);
    return !failed(error);
}

double loss_value_at(const struct study *study, const double *values, enum side side,
                     size_t position)
{
    return values[column_index(study->first_series_metric + position, side)];
}

double loss_ideal_at(const struct study *study, const double *values, enum side side,
                     size_t position)
{
    return loss_value_at(study, values, side, 0) *
           ideal_factor(study, study->infos.items[study->loss].base, position);
}
