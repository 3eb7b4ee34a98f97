#include "study/derive.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/scan.h"
#include "model/expr.h"
#include "model/metric.h"
#include "model/profile.h"
#include "model/unit.h"
#include "model/values.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct resolver {
    const struct study *study;
    enum side side;
};

static uint32_t resolve_by_index(void *state, const struct expr_reference *reference)
{
    const struct resolver *resolver = state;
    return column_index(reference->number, resolver->side);
}

/* Resolves a reference in the user's formula, where $N counts the listed metrics from 1. */
static uint32_t resolve_listed(void *state, const struct expr_reference *reference)
{
    const struct resolver *resolver = state;
    const struct study *study = resolver->study;
    uint32_t metric = NO_ID;
    if (reference->name && strcmp(reference->name, "calls") == 0 && reference->sigil == '$')
        return CALLS_COLUMN;
    if (reference->name)
        metric = study_find_metric(study, reference->name);
    else if (reference->number - 1 < study->listed.count &&
             study_is_numbered(study, study->listed.items[reference->number - 1]))
        metric = study->listed.items[reference->number - 1];
    return metric == NO_ID || reference->sigil == '#' ? NO_ID
                                                      : column_index(metric, resolver->side);
}

void derive_set_formulas(const struct study *study, struct metric *metric,
                         const struct metric *like, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(format, arguments);
    va_end(arguments);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct expr_error unused_mistake;
        struct resolver resolver = {study, side};
        metric->formula[side] =
            expr_parse(text, &(struct expr_resolver){resolve_by_index, &resolver}, &unused_mistake);
        assert(metric->formula[side]);
        metric->lacks_side[side] = like->lacks_side[side];
    }
    free(text);
}

/* Lists `baseline`, an internal metric that holds the baseline's value of `metric`, and adds a
 * metric for their difference. */
static void add_change(struct study *study, uint32_t metric, uint32_t baseline)
{
    struct metric_info info = {metric,          BASELINE,
                               STATISTIC_VALUE, FROM_OTHER_METRIC,
                               NO_ID,           study->infos.items[metric].adds_up};
    study->metrics.items[baseline].name = study_make_metric_name(study, info);
    study->metrics.items[baseline].internal = false;
    study->infos.items[baseline] = info;
    study->infos.items[metric].baseline = baseline;
    study_list_metric(study, baseline);

    info.run = THIS_RUN;
    info.statistic = STATISTIC_CHANGE;
    const struct metric *original = &study->metrics.items[metric];
    struct metric change = {study_make_metric_name(study, info), original->unit,
                            "this run minus the baseline", .no_percent = original->no_percent};
    derive_set_formulas(study, &change, original, "$%u - $%u", metric, baseline);

    study_add_metric(study, change, info);
}

static bool differ_in_unit_alone(const struct metric *a, const struct metric *b)
{
    char *names[] = {metric_name_without_unit(a), metric_name_without_unit(b)};
    bool alike = strcmp(names[0], names[1]) == 0;
    free(names[0]);
    free(names[1]);
    return alike;
}

/* Among the metrics in `others` that are not yet paired, finds the one with the same name, or else
 * one whose name differs only in its unit. Returns NO_ID if there is none. */
static uint32_t find_counterpart(const metric_list *others, const bool *is_paired,
                                 const struct metric *wanted)
{
    for (uint32_t at = 0; at < others->count; at++)
        if (!is_paired[at] && !others->items[at].internal &&
            strcmp(others->items[at].name, wanted->name) == 0)
            return at;
    for (uint32_t at = 0;
         unit_parse(wanted->unit).dimension != DIMENSION_UNITLESS && at < others->count; at++)
        if (!is_paired[at] && !others->items[at].internal &&
            differ_in_unit_alone(&others->items[at], wanted))
            return at;
    return NO_ID;
}

static void compare_measured(struct study *study, uint32_t metric, uint32_t baseline)
{
    struct metric current = study->metrics.items[metric];
    struct metric before = study->metrics.items[baseline];
    double factor = unit_factor(before.unit, current.unit);
    if (factor == 0) {
        array_push(
            &study->warnings,
            profile_sprintf(study_profile(study),
                            "%s is not compared: it is in %s here, and in %s in the baseline",
                            current.name, current.unit, before.unit));
        return;
    }
    if (factor != 1) {
        struct metric converted = {"", current.unit, .internal = true,
                                   .period = before.period * factor,
                                   .no_percent = before.no_percent};
        derive_set_formulas(study, &converted, &before, "$%u * %.17g", baseline, factor);
        baseline = study_add_metric(study, converted, (struct metric_info){0});
    }
    add_change(study, metric, baseline);
}

uint32_t derive_counterpart_in(const struct study *study, uint32_t run, uint32_t metric)
{
    const metric_list *others = &study->runs[run].profile->metrics;
    bool *is_paired = allocate(others->count, sizeof *is_paired);
    uint32_t counterpart = find_counterpart(others, is_paired, &study->metrics.items[metric]);
    free(is_paired);
    return counterpart;
}

uint32_t derive_comparable_metric(const struct study *study, uint32_t run, uint32_t metric)
{
    uint32_t index = run == THIS_RUN ? metric : derive_counterpart_in(study, run, metric);
    if (index == NO_ID || run == THIS_RUN)
        return index;
    index += column_metric(study->runs[run].offset) + 1;
    return unit_factor(study->metrics.items[index].unit, study->metrics.items[metric].unit) != 0
               ? index
               : NO_ID;
}

uint32_t derive_counterpart(const struct study *study, uint32_t metric)
{
    return study->infos.items[metric].baseline == NO_ID
               ? NO_ID
               : derive_counterpart_in(study, BASELINE, metric);
}

bool derive_changes(struct study *study, struct error *error)
{
    uint32_t first_baseline_metric = column_metric(study->runs[BASELINE].offset) + 1;
    bool *is_paired = allocate(study->runs[BASELINE].profile->metrics.count, sizeof *is_paired);
    size_t old_listed_count = study->listed.count;
    size_t old_warning_count = study->warnings.count;
    uint32_t *metrics = duplicate(study->listed.items, old_listed_count, sizeof *metrics);
    for (size_t i = 0; i < old_listed_count; i++) {
        uint32_t metric = metrics[i];
        uint32_t at = find_counterpart(&study->runs[BASELINE].profile->metrics, is_paired,
                                       &study->metrics.items[metric]);
        if (at == NO_ID)
            continue;
        is_paired[at] = true;
        compare_measured(study, metric, first_baseline_metric + at);
    }
    free(metrics);
    free(is_paired);
    bool has_unit_warning = study->warnings.count > old_warning_count;
    return study->listed.count > old_listed_count || !old_listed_count ||
           fail(error, "the baseline has no metric in common with the profile%s%s",
                has_unit_warning ? "; " : "",
                has_unit_warning ? study->warnings.items[old_warning_count] : "");
}

/* The same formula over the baseline's columns, or NULL if the baseline lacks an operand. */
static struct expr *formula_for_baseline(const struct study *study, const struct expr *formula)
{
    struct expr *copy = expr_copy(formula);
    array_each (step, &copy->steps) {
        if (!expr_step_reads_column(step))
            continue;
        if (step->column == CALLS_COLUMN) {
            step->column = study->runs[BASELINE].offset;
            continue;
        }
        uint32_t baseline = study->infos.items[column_metric(step->column)].baseline;
        if (baseline == NO_ID) {
            expr_free(copy);
            return NULL;
        }
        step->column = column_index(baseline, column_side(step->column));
    }
    return copy;
}

void derive_add_formula_change(struct study *study, uint32_t metric)
{
    if (!study_compares(study) || study->settings.series)
        return;
    struct metric copy = study->metrics.items[metric];
    copy.internal = true;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        copy.formula[side] = formula_for_baseline(study, copy.formula[side]);
    if (copy.formula[INCLUSIVE])
        add_change(study, metric, study_add_metric(study, copy, (struct metric_info){0}));
}

/* Whether a formula can be summed over rows, which it can if it is linear and all of its operands
 * can be summed. Also sets `unit`, if all operands have the same unit and none is scaled. */
static bool formula_adds_up(const struct study *study, const struct expr *formula,
                            const char **unit)
{
    bool is_first = true;
    bool is_scaled = false;
    array_each (step, &formula->steps) {
        is_scaled |= step->kind == STEP_NUMBER || step->kind == STEP_TOTAL;
        if (step->kind != STEP_COLUMN)
            continue;
        if (step->column == CALLS_COLUMN ||
            !study->infos.items[column_metric(step->column)].adds_up)
            return false;
        const char *operand_unit = study->metrics.items[column_metric(step->column)].unit;
        *unit = is_first || (operand_unit && *unit && strcmp(operand_unit, *unit) == 0)
                    ? operand_unit
                    : NULL;
        is_first = false;
    }
    if (is_scaled)
        *unit = NULL;
    return expr_is_linear(formula);
}

char *derive_parse_name(const char *definition)
{
    const char *name = skip_blanks(definition);
    return format_text("%.*s", (int)trimmed_size(name, strcspn(name, "=")), name);
}

static bool is_name_taken(const struct study *study, const char *name)
{
    uint32_t metric = study_find_metric(study, name);
    return strcmp(name, "calls") == 0 ||
           (metric != NO_ID && strcmp(study->metrics.items[metric].name, name) == 0);
}

static struct expr *parse_definition(const struct study *study, const char *definition,
                                     enum side side, struct expr_error *mistake)
{
    const char *equals = strchr(definition, '=');
    char *name = derive_parse_name(definition);
    *mistake =
        (struct expr_error){0, !equals || !*name            ? "expected NAME = EXPRESSION"
                               : is_name_taken(study, name) ? "a metric has this name already"
                                                            : NULL};
    free(name);
    if (!equals || mistake->cause)
        return NULL;
    struct resolver resolver = {study, side};
    struct expr *formula =
        expr_parse(equals + 1, &(struct expr_resolver){resolve_listed, &resolver}, mistake);
    mistake->offset += (size_t)(equals + 1 - definition);
    return formula;
}

bool derive_check(const struct study *study, const char *definition, struct expr_error *mistake)
{
    struct expr *formula = parse_definition(study, definition, INCLUSIVE, mistake);
    bool is_valid = formula != NULL;
    expr_free(formula);
    return is_valid;
}

bool derive_metric(struct study *study, const char *definition, struct error *error)
{
    struct expr_error mistake;
    if (!derive_check(study, definition, &mistake))
        return fail(error, "cannot derive '%s': at character %zu: %s", definition,
                    mistake.offset + 1, mistake.cause);

    const struct profile *owner = study->runs[THIS_RUN].loaded;
    char *name = derive_parse_name(definition);
    struct metric metric = {
        .name = profile_sprintf(owner, "%s", name),
        .description = profile_sprintf(owner, "%s", skip_blanks(strchr(definition, '=') + 1)),
    };
    free(name);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        metric.formula[side] = parse_definition(study, definition, side, &mistake);
    struct metric_info info = {.source = FROM_USER,
                               .adds_up =
                                   formula_adds_up(study, metric.formula[INCLUSIVE], &metric.unit)};
    if (!info.adds_up)
        metric.unit = NULL;
    uint32_t added = study_add_metric(study, metric, info);
    derive_add_formula_change(study, added);
    return true;
}
