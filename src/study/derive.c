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

struct operands {
    const struct study *study;
    enum side side;
};

static uint32_t resolve_any(void *state, const struct expr_reference *reference)
{
    const struct operands *operands = state;
    return column_of(reference->number, operands->side);
}

static uint32_t resolve_listed(void *state, const struct expr_reference *reference)
{
    const struct operands *operands = state;
    const struct study *study = operands->study;
    uint32_t metric = NO_ID;
    if (reference->name && strcmp(reference->name, "calls") == 0 && reference->sigil == '$')
        return CALLS_COLUMN;
    if (reference->name)
        metric = study_find_metric(study, reference->name);
    else if (reference->number - 1 < study->listed.count &&
             study_is_numbered(study, study->listed.items[reference->number - 1]))
        metric = study->listed.items[reference->number - 1];
    return metric == NO_ID || reference->sigil == '#' ? NO_ID : column_of(metric, operands->side);
}

void derive_set_formulas(const struct study *study, struct metric *metric,
                         const struct metric *like, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    for (enum side side = 0; side < SIDES; side++) {
        struct expr_mistake none;
        struct operands operands = {study, side};
        metric->formula[side] =
            expr_parse(text, &(struct expr_scope){resolve_any, &operands}, &none);
        assert(metric->formula[side]);
        metric->lacks[side] = like->lacks[side];
    }
    free(text);
}

/* `baseline` is a metric of the study that is not listed yet. */
static void add_change(struct study *study, uint32_t metric, uint32_t baseline)
{
    struct metric_info info = {metric,          BASELINE,
                               STATISTIC_VALUE, FROM_OTHER_METRIC,
                               NO_ID,           study->infos.items[metric].adds_up};
    study->metrics.items[baseline].name = study_name_for(study, info);
    study->metrics.items[baseline].internal = false;
    study->infos.items[baseline] = info;
    study->infos.items[metric].baseline = baseline;
    study_list_metric(study, baseline);

    info.run = THIS_RUN;
    info.statistic = STATISTIC_CHANGE;
    const struct metric *own = &study->metrics.items[metric];
    struct metric change = {study_name_for(study, info), own->unit, "this run less the baseline",
                            .no_percent = own->no_percent};
    derive_set_formulas(study, &change, own, "$%u - $%u", metric, baseline);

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

/* Finds the metric with the same name in `theirs`, or else one whose name differs only in its unit.
 * Returns NO_ID if there is none. */
static uint32_t find_counterpart(const metric_list *theirs, const bool *taken,
                                 const struct metric *own)
{
    for (uint32_t at = 0; at < theirs->count; at++)
        if (!taken[at] && !theirs->items[at].internal &&
            strcmp(theirs->items[at].name, own->name) == 0)
            return at;
    for (uint32_t at = 0; unit_parse(own->unit).dimension != DIMENSION_COUNT && at < theirs->count;
         at++)
        if (!taken[at] && !theirs->items[at].internal &&
            differ_in_unit_alone(&theirs->items[at], own))
            return at;
    return NO_ID;
}

static void compare_measured(struct study *study, uint32_t metric, uint32_t baseline)
{
    struct metric own = study->metrics.items[metric];
    struct metric theirs = study->metrics.items[baseline];
    double factor = unit_factor(theirs.unit, own.unit);
    if (factor == 0) {
        array_push(&study->warnings,
                   profile_string(study_profile(study),
                                  "%s is not compared: it is in %s here, and in %s in the baseline",
                                  own.name, own.unit, theirs.unit));
        return;
    }
    if (factor != 1) {
        struct metric converted = {"", own.unit, .internal = true, .period = theirs.period * factor,
                                   .no_percent = theirs.no_percent};
        derive_set_formulas(study, &converted, &theirs, "$%u * %.17g", baseline, factor);
        baseline = study_add_metric(study, converted, (struct metric_info){0});
    }
    add_change(study, metric, baseline);
}

uint32_t derive_counterpart_in(const struct study *study, uint32_t run, uint32_t metric)
{
    const metric_list *theirs = &study->runs[run].profile->metrics;
    bool *taken = allocate(theirs->count, sizeof *taken);
    uint32_t counterpart = find_counterpart(theirs, taken, &study->metrics.items[metric]);
    free(taken);
    return counterpart;
}

uint32_t derive_counterpart(const struct study *study, uint32_t metric)
{
    return study->infos.items[metric].baseline == NO_ID
               ? NO_ID
               : derive_counterpart_in(study, BASELINE, metric);
}

bool derive_changes(struct study *study, struct error *error)
{
    uint32_t first_of_theirs = column_metric(study->runs[BASELINE].offset) + 1;
    bool *taken = allocate(study->runs[BASELINE].profile->metrics.count, sizeof *taken);
    size_t listed = study->listed.count;
    size_t warnings = study->warnings.count;
    uint32_t *metrics = duplicate(study->listed.items, listed, sizeof *metrics);
    for (size_t i = 0; i < listed; i++) {
        uint32_t metric = metrics[i];
        uint32_t at = find_counterpart(&study->runs[BASELINE].profile->metrics, taken,
                                       &study->metrics.items[metric]);
        if (at == NO_ID)
            continue;
        taken[at] = true;
        compare_measured(study, metric, first_of_theirs + at);
    }
    free(metrics);
    free(taken);
    bool has_cause = study->warnings.count > warnings;
    return study->listed.count > listed || !listed ||
           fail(error, "the baseline has no metric in common with the profile%s%s",
                has_cause ? "; " : "", has_cause ? study->warnings.items[warnings] : "");
}

/* The same formula over the baseline's columns, or NULL if the baseline lacks an operand. */
static struct expr *over_baseline(const struct study *study, const struct expr *formula)
{
    struct expr *copy = expr_copy(formula);
    array_each (step, &copy->steps) {
        if (!expr_step_reads(step))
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
        step->column = column_of(baseline, column_side(step->column));
    }
    return copy;
}

void derive_compare(struct study *study, uint32_t metric)
{
    if (!study_compares(study) || study->settings.series)
        return;
    struct metric copy = study->metrics.items[metric];
    copy.internal = true;
    for (enum side side = 0; side < SIDES; side++)
        copy.formula[side] = over_baseline(study, copy.formula[side]);
    if (copy.formula[INCLUSIVE])
        add_change(study, metric, study_add_metric(study, copy, (struct metric_info){0}));
}

/* Whether a formula can be summed over rows, which it can if it is linear and all of its operands
 * can be summed. Also sets `unit`, if all operands have the same unit and none is scaled. */
static bool formula_adds_up(const struct study *study, const struct expr *formula,
                            const char **unit)
{
    bool first = true;
    bool scaled = false;
    array_each (step, &formula->steps) {
        scaled |= step->kind == STEP_NUMBER || step->kind == STEP_TOTAL;
        if (step->kind != STEP_COLUMN)
            continue;
        if (step->column == CALLS_COLUMN ||
            !study->infos.items[column_metric(step->column)].adds_up)
            return false;
        const char *own = study->metrics.items[column_metric(step->column)].unit;
        *unit = first || (own && *unit && strcmp(own, *unit) == 0) ? own : NULL;
        first = false;
    }
    if (scaled)
        *unit = NULL;
    return expr_is_linear(formula);
}

char *derive_name_in(const char *definition)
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
                                     enum side side, struct expr_mistake *mistake)
{
    const char *equals = strchr(definition, '=');
    char *name = derive_name_in(definition);
    *mistake =
        (struct expr_mistake){0, !equals || !*name            ? "expected NAME = EXPRESSION"
                                 : is_name_taken(study, name) ? "a metric has this name already"
                                                              : NULL};
    free(name);
    if (!equals || mistake->cause)
        return NULL;
    struct operands operands = {study, side};
    struct expr *formula =
        expr_parse(equals + 1, &(struct expr_scope){resolve_listed, &operands}, mistake);
    mistake->offset += (size_t)(equals + 1 - definition);
    return formula;
}

bool derive_check(const struct study *study, const char *definition, struct expr_mistake *mistake)
{
    struct expr *formula = parse_definition(study, definition, INCLUSIVE, mistake);
    bool sound = formula != NULL;
    expr_free(formula);
    return sound;
}

bool derive_metric(struct study *study, const char *definition, struct error *error)
{
    struct expr_mistake mistake;
    if (!derive_check(study, definition, &mistake))
        return fail(error, "cannot derive '%s': at character %zu: %s", definition,
                    mistake.offset + 1, mistake.cause);

    const struct profile *owner = study->runs[THIS_RUN].loaded;
    char *name = derive_name_in(definition);
    struct metric metric = {
        .name = profile_string(owner, "%s", name),
        .description = profile_string(owner, "%s", skip_blanks(strchr(definition, '=') + 1)),
    };
    free(name);
    for (enum side side = 0; side < SIDES; side++)
        metric.formula[side] = parse_definition(study, definition, side, &mistake);
    struct metric_info info = {.source = FROM_USER,
                               .adds_up =
                                   formula_adds_up(study, metric.formula[INCLUSIVE], &metric.unit)};
    if (!info.adds_up)
        metric.unit = NULL;
    uint32_t added = study_add_metric(study, metric, info);
    derive_compare(study, added);
    return true;
}
