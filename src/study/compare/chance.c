#include "study/compare/chance.h"

#include "base/array.h"
#include "base/memory.h"
#include "model/expr.h"
#include "model/metric.h"
#include "model/values.h"
#include "study/compare/history.h"
#include "study/compare/loss.h"
#include "study/compare/noise.h"
#include "study/compare/series.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct chance {
    double *periods;                 /* by measured metric: what one sample adds */
    ARRAY(bool *) operands;          /* by metric; made when first needed */
    ARRAY(double) moved, deviations; /* by column: room to work out one cell */
};

static double *list_periods(const struct study *study)
{
    double *periods = allocate(study->measured_count, sizeof *periods);
    /* The other runs of a series are in no difference. */
    for (size_t at = THIS_RUN; at <= BASELINE; at++) {
        const struct run *run = &study->runs[at];
        uint32_t first = at == THIS_RUN ? 0 : column_metric(run->offset) + 1;
        for (uint32_t metric = 0; metric < run->profile->metrics.count; metric++)
            if (metric_adds_up(&run->profile->metrics, metric))
                periods[first + metric] = noise_period(run, metric);
    }
    return periods;
}

struct chance *chance_new(const struct study *study)
{
    struct chance *chance = allocate(1, sizeof *chance);
    chance->periods = list_periods(study);
    return chance;
}

void chance_free(struct chance *chance)
{
    if (!chance)
        return;
    array_each (marks, &chance->operands)
        free(*marks);
    array_free(&chance->operands);
    array_free(&chance->moved);
    array_free(&chance->deviations);
    free(chance->periods);
    free(chance);
}

static const bool *operands_of(const struct study *study, uint32_t metric)
{
    array_extend(&study->chance->operands, (size_t)metric + 1);
    bool **marks = &study->chance->operands.items[metric];
    if (!*marks)
        *marks = study_mark_operands(study, metric);
    return *marks;
}

/* Moves each operand by a little of its own deviation, and sees how far the result follows. */
static double carry_through(const struct study *study, const struct expr *formula, double *values,
                            const double *deviations)
{
    const double little = 1e-4;
    double result = expr_evaluate(formula, values, study->totals);
    double squares = 0;
    array_each (step, &formula->steps) {
        bool is_new = step->kind == STEP_COLUMN && deviations[step->column] > 0;
        for (const struct expr_step *other = formula->steps.items; is_new && other < step; other++)
            is_new = other->kind != STEP_COLUMN || other->column != step->column;
        if (!is_new)
            continue;
        double value = values[step->column];
        values[step->column] += little * deviations[step->column];
        double moved = (expr_evaluate(formula, values, study->totals) - result) / little;
        values[step->column] = value;
        squares += isfinite(moved) ? moved * moved : 0;
    }
    return sqrt(squares);
}

static double noise_of_samples(const struct study *study, const double *values, uint32_t column)
{
    uint32_t metric = column_metric(column);
    const bool *needed = operands_of(study, metric);
    struct chance *chance = study->chance;
    size_t width = column_count(metric + 1);
    array_extend(&chance->moved, width);
    array_extend(&chance->deviations, width);
    double *moved = memcpy(chance->moved.items, values, width * sizeof *moved);
    double *deviations = memset(chance->deviations.items, 0, width * sizeof *deviations);
    for (uint32_t at = 0; at <= metric; at++) {
        uint32_t own = column_of(at, column_side(column));
        const struct expr *formula = study->metrics.items[at].formula[column_side(column)];
        if (needed[at] && at < study->measured_count)
            deviations[own] = noise_of(values[own], chance->periods[at]);
        else if (needed[at] && formula)
            deviations[own] = carry_through(study, formula, moved, deviations);
    }
    return deviations[column];
}

static double noise_of_history(const struct study *study, const double *values, uint32_t column)
{
    size_t earlier = study->run_count - 1;
    double *nights = allocate(earlier, sizeof *nights);
    for (size_t at = 0; at < earlier; at++)
        nights[at] = loss_value_at(study, values, column_side(column), at);
    double spread = history_spread(nights, earlier, values[column] > 0);
    free(nights);
    return spread;
}

double chance_noise(const struct study *study, const double *values, uint32_t column)
{
    double noise = noise_of_samples(study, values, column);
    const struct series *series = study->settings.series;
    return series && series->kind == SERIES_HISTORY
               ? fmax(noise, noise_of_history(study, values, column))
               : noise;
}

bool chance_explains(const struct study *study, const double *values, uint32_t column)
{
    return column != NO_ID && study_is_change(study, column) && fabs(values[column]) > 0 &&
           fabs(values[column]) < NOISE_DEVIATIONS * chance_noise(study, values, column);
}

bool chance_is_known(const struct study *study, uint32_t change)
{
    const bool *needed = operands_of(study, change);
    bool is_known = study->settings.series && study->settings.series->kind == SERIES_HISTORY;
    for (uint32_t at = 0; at < study->measured_count; at++)
        is_known |= needed[at] && study->chance->periods[at] > 0;
    return is_known;
}
