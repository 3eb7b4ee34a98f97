#include "study/compare/significance.h"

#include "base/array.h"
#include "base/memory.h"
#include "model/expr.h"
#include "model/metric.h"
#include "model/profile.h"
#include "model/values.h"
#include "study/compare/history.h"
#include "study/compare/loss.h"
#include "study/compare/noise.h"
#include "study/compare/series.h"
#include "study/compare/student.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct variation variation_around(double mean, const double *values, size_t count)
{
    double sum_of_squares = 0;
    size_t known_count = 0;
    for (size_t at = 0; at < count; at++)
        if (!isnan(values[at])) {
            sum_of_squares += (values[at] - mean) * (values[at] - mean);
            known_count++;
        }
    return known_count > 1 ? (struct variation){sum_of_squares / (double)(known_count - 1),
                                                (double)(known_count - 1)}
                           : (struct variation){0};
}

/* The mean of the values that are not NaN. */
static double mean_of(const double *values, size_t count)
{
    double sum = 0;
    size_t known_count = 0;
    for (size_t at = 0; at < count; at++)
        if (!isnan(values[at])) {
            sum += values[at];
            known_count++;
        }
    return known_count ? sum / (double)known_count : NAN;
}

/* The variation of the difference of two means, as in Welch's test. A group with a single run is
 * assumed to have the variance of the other group. */
static struct variation variation_of_difference(struct variation earlier, double earlier_count,
                                                struct variation present, double present_count)
{
    if (earlier.degrees == 0 || present.degrees == 0)
        return (struct variation){(earlier.variance + present.variance) *
                                      (1 / earlier_count + 1 / present_count),
                                  earlier.degrees + present.degrees};
    double a = earlier.variance / earlier_count;
    double b = present.variance / present_count;
    return (struct variation){
        a + b, a + b > 0 ? (a + b) * (a + b) / (a * a / earlier.degrees + b * b / present.degrees)
                         : earlier.degrees + present.degrees};
}

struct change significance_test(struct observations observations)
{
    /* The probability that an unchanged program is reported as slower. If either group has only one
     * run, the test can detect little, so a slightly higher rate is accepted. */
    double false_alarm_rate =
        observations.earlier_count > 1 && observations.present_count > 1 ? 0.02 : 0.025;
    false_alarm_rate *= 1 - observations.reserved_for_others;
    const double rounding = 1e-9;

    const double *earlier = observations.values;
    const double *present = earlier + observations.earlier_count;
    struct change change = {mean_of(earlier, observations.earlier_count),
                            mean_of(present, observations.present_count),
                            .noise = NOISE_DEVIATIONS * observations.sampling_noise};
    struct variation measured = variation_of_difference(
        observations.is_history
            ? history_variation(earlier, observations.earlier_count, change.now > change.before)
            : variation_around(change.before, earlier, observations.earlier_count),
        (double)observations.earlier_count,
        variation_around(change.now, present, observations.present_count),
        (double)observations.present_count);
    /* The measured variation already includes the sampling noise. But a few runs may agree by luck,
     * so then the estimated sampling noise is a lower limit. With more runs that estimate is not
     * used, since it is far too large for a steady program. */
    enum { ENOUGH_RUNS = 4 };
    bool has_few_runs =
        observations.earlier_count < ENOUGH_RUNS || observations.present_count < ENOUGH_RUNS;
    double min_deviation = has_few_runs ? observations.sampling_noise : 0;
    if (measured.variance > 0)
        change.noise =
            fmax(student_quantile(false_alarm_rate, measured.degrees) * sqrt(measured.variance),
                 student_quantile(false_alarm_rate, INFINITY) * min_deviation);
    change.is_significant =
        fabs(change.now - change.before) > fmax(change.noise, rounding * fabs(change.before));
    return change;
}

struct significance {
    double *periods;                    /* by measured metric: what one sample adds */
    ARRAY(bool *) operands;             /* by metric: cached results of study_mark_operands */
    ARRAY(double) row_copy, deviations; /* by column: scratch space for testing one cell */
};

static double *list_periods(const struct study *study)
{
    double *periods = allocate(study->measured_count, sizeof *periods);
    /* A change or a loss involves only these two runs. */
    for (size_t at = THIS_RUN; at <= BASELINE; at++) {
        const struct run *run = &study->runs[at];
        uint32_t first = at == THIS_RUN ? 0 : column_metric(run->offset) + 1;
        for (uint32_t metric = 0; metric < run->profile->metrics.count; metric++)
            if (metric_adds_up(&run->profile->metrics, metric))
                periods[first + metric] = noise_period(run, metric);
    }
    return periods;
}

struct significance *significance_new(const struct study *study)
{
    struct significance *significance = allocate(1, sizeof *significance);
    significance->periods = list_periods(study);
    return significance;
}

void significance_free(struct significance *significance)
{
    if (!significance)
        return;
    array_each (flags, &significance->operands)
        free(*flags);
    array_free(&significance->operands);
    array_free(&significance->row_copy);
    array_free(&significance->deviations);
    free(significance->periods);
    free(significance);
}

static const bool *cached_operands(const struct study *study, uint32_t metric)
{
    array_extend(&study->significance->operands, (size_t)metric + 1);
    bool **flags = &study->significance->operands.items[metric];
    if (!*flags)
        *flags = study_mark_operands(study, metric);
    return *flags;
}

/* Propagates the operands' standard deviations through a formula, by numerical differentiation. */
static double propagate_deviation(const struct study *study, const struct expr *formula,
                                  double *values, const double *deviations)
{
    const double epsilon = 1e-4;
    double result = expr_evaluate(formula, values, study->totals);
    double sum_of_squares = 0;
    array_each (step, &formula->steps) {
        bool is_first_noisy_use = step->kind == STEP_COLUMN && deviations[step->column] > 0;
        for (const struct expr_step *other = formula->steps.items;
             is_first_noisy_use && other < step; other++)
            is_first_noisy_use = other->kind != STEP_COLUMN || other->column != step->column;
        if (!is_first_noisy_use)
            continue;
        double value = values[step->column];
        values[step->column] += epsilon * deviations[step->column];
        double effect = (expr_evaluate(formula, values, study->totals) - result) / epsilon;
        values[step->column] = value;
        sum_of_squares += isfinite(effect) ? effect * effect : 0;
    }
    return sqrt(sum_of_squares);
}

/* The standard deviation that sampling gives a row's value in a column. */
static double sampling_deviation(const struct study *study, const double *values, uint32_t column)
{
    uint32_t metric = column_metric(column);
    const bool *needed = cached_operands(study, metric);
    struct significance *significance = study->significance;
    size_t width = column_count(metric + 1);
    array_extend(&significance->row_copy, width);
    array_extend(&significance->deviations, width);
    double *row_copy = memcpy(significance->row_copy.items, values, width * sizeof *row_copy);
    double *deviations = memset(significance->deviations.items, 0, width * sizeof *deviations);
    for (uint32_t at = 0; at <= metric; at++) {
        uint32_t operand = column_index(at, column_side(column));
        const struct expr *formula = study->metrics.items[at].formula[column_side(column)];
        if (needed[at] && at < study->measured_count)
            deviations[operand] = noise_of(values[operand], significance->periods[at]);
        else if (needed[at] && formula)
            deviations[operand] = propagate_deviation(study, formula, row_copy, deviations);
    }
    return deviations[column];
}

static struct change change_in_history(const struct study *study, const double *values,
                                       enum side side, double share)
{
    size_t earlier_count = study->run_count - 1;
    double *costs = allocate(study->run_count, sizeof *costs);
    for (size_t at = 0; at <= earlier_count; at++)
        costs[at] = loss_value_at(study, values, side, at);
    double first_noise =
        sampling_deviation(study, values, column_index(study->first_series_metric, side));
    double last_noise = sampling_deviation(
        study, values, column_index(study->first_series_metric + earlier_count, side));
    struct change change = significance_test((struct observations){
        costs, earlier_count, 1, hypot(first_noise / sqrt((double)earlier_count), last_noise),
        .is_history = true, .reserved_for_others = 1 - share});
    free(costs);
    return change;
}

static size_t count_repeats(const struct study *study, uint32_t run)
{
    size_t count = study->runs[run].loaded->repeat_seconds.count;
    return count ? count : 1;
}

/* A row's value in a column, computed with one repetition of `run` in place of its mean. */
static double value_in_repeat(const struct study *study, const double *values, uint32_t column,
                              const struct run *run, size_t repeat)
{
    if (!run->loaded->repeat_seconds.count)
        return values[column];
    uint32_t metric = column_metric(column);
    const bool *needed = cached_operands(study, metric);
    size_t width = column_count(metric + 1);
    array_extend(&study->significance->row_copy, width);
    double *row = memcpy(study->significance->row_copy.items, values, width * sizeof *row);
    uint32_t first = run == study->runs ? 0 : column_metric(run->offset) + 1;
    /* The metrics of the mean end where those of the first repetition start. */
    uint32_t end = first + profile_repeat_metric(run->loaded, 0, 0);
    for (uint32_t at = 0; at <= metric; at++) {
        if (needed[at] && at >= study->measured_count)
            study_evaluate(study, row, at, at + 1);
        else if (needed[at] && at >= first && at < end)
            memcpy(&row[column_index(at, INCLUSIVE)],
                   &values[column_index(profile_repeat_metric(run->loaded, repeat, at), INCLUSIVE)],
                   SIDE_COUNT * sizeof *row);
    }
    return row[column];
}

struct change change_of_row_among(const struct study *study, const double *values, uint32_t column,
                                  double share)
{
    enum side side = column_side(column);
    if (study_is_history(study))
        return change_in_history(study, values, side, share);
    struct compared_metrics compared = study_compared(study, column_metric(column));
    size_t earlier_count = count_repeats(study, BASELINE);
    size_t present_count = count_repeats(study, THIS_RUN);
    double *costs = allocate(earlier_count + present_count, sizeof *costs);
    for (size_t at = 0; at < earlier_count; at++)
        costs[at] = value_in_repeat(study, values, column_index(compared.before, side),
                                    &study->runs[BASELINE], at);
    for (size_t at = 0; at < present_count; at++)
        costs[earlier_count + at] = value_in_repeat(study, values, column_index(compared.now, side),
                                                    &study->runs[THIS_RUN], at);
    struct change change = significance_test(
        (struct observations){costs, earlier_count, present_count,
                              .sampling_noise = sampling_deviation(study, values, column),
                              .reserved_for_others = 1 - share});
    free(costs);
    return change;
}

struct change change_of_row(const struct study *study, const double *values, uint32_t column)
{
    return change_of_row_among(study, values, column, 1);
}

bool change_is_noise(const struct study *study, const double *values, uint32_t column)
{
    if (column == NO_ID || !study_is_change(study, column) || !(fabs(values[column]) > 0))
        return false;
    /* A history's loss is against its first run, but the test is against the mean of all earlier
     * runs. The two can have opposite signs, and then the loss counts as noise. */
    struct change change = change_of_row(study, values, column);
    return change.noise > 0 &&
           !(change.is_significant && (change.now > change.before) == (values[column] > 0));
}

static bool has_samples(const struct study *study, uint32_t change)
{
    const bool *needed = cached_operands(study, change);
    for (uint32_t at = 0; at < study->measured_count; at++)
        if (needed[at] && study->significance->periods[at] > 0)
            return true;
    return false;
}

static bool has_repeats(const struct study *study)
{
    return count_repeats(study, THIS_RUN) > 1 || count_repeats(study, BASELINE) > 1;
}

bool change_has_noise(const struct study *study, uint32_t change)
{
    return study_is_history(study) || has_repeats(study) || has_samples(study, change);
}

const char *change_describe_noise(const struct study *study, uint32_t change)
{
    if (has_repeats(study))
        return profile_sprintf(study_profile(study),
                               "The noise is the variation among the repetitions: %zu of this run "
                               "and %zu of the baseline.",
                               count_repeats(study, THIS_RUN), count_repeats(study, BASELINE));
    if (study_is_history(study) && study->run_count > 2)
        return profile_sprintf(study_profile(study),
                               "The noise is the variation among the %zu earlier runs.",
                               study->run_count - 1);
    return profile_sprintf(
        study_profile(study), "%s: how much whole runs vary is unknown%s.",
        has_samples(study, change) ? "The noise is only that of the samples"
                                   : "Every difference counts as a change",
        study->settings.series ? "" : ", unless you give several of each with --repeats");
}
