#include "load/hpcxml/formulas.h"

#include "base/array.h"
#include "base/scan.h"
#include "load/id_table.h"
#include "model/expr.h"
#include "model/expr_functions.h"
#include "model/profile.h"
#include "model/values.h"

#include <string.h>

/* One side of a column, whose formulas are being read. */
struct formula_target {
    const struct columns *columns;
    const struct column *column;
    enum side side;
    struct profile *profile;
};

static uint32_t own_column(const struct formula_target *target)
{
    return column_index(target->column->metric, target->side);
}

static uint32_t resolve_reference(void *state, const struct expr_reference *reference)
{
    const struct formula_target *target = state;
    bool by_order = reference->sigil == '#';
    const struct id_table *table = by_order ? &target->columns->by_order : &target->columns->by_id;
    uint32_t position = reference->name ? NO_ID : id_table_get(table, reference->number);
    if (position == NO_ID)
        return NO_ID;
    /* Only inclusive columns have an order number, so in an exclusive formula #n means the
     * exclusive partner. */
    const struct column *referenced = &target->columns->list.items[position];
    bool uses_target_side =
        referenced->side == BOTH_SIDES || (by_order && target->column->side == EXCLUSIVE);
    return column_index(referenced->metric, uses_target_side ? target->side : referenced->side);
}

/* If the formula cannot be read, this warns, drops that side of the metric and returns NULL. */
static struct expr *parse_formula(struct formula_target *target, enum formula_type type)
{
    struct profile *profile = target->profile;
    struct metric *metric = &profile->metrics.items[target->column->metric];
    const char *text = profile_text(profile, target->column->formulas[type]);
    struct expr_error mistake;
    struct expr *formula =
        expr_parse(text, &(struct expr_resolver){resolve_reference, target}, &mistake);
    if (formula)
        return formula;
    bool has_warned = target->column->side == BOTH_SIDES && target->side != INCLUSIVE;
    if (!has_warned)
        profile_warn(profile, "the formula \"%.80s\" of %.200s cannot be read: %s", text,
                     metric->name, mistake.cause);
    metric->lacks_side[target->side] = metric->hidden[target->side] = true;
    return NULL;
}

/* Whether the combine formula is "sum($n, $n)", where $n is the column itself. */
static bool sums_itself(const struct expr *combine, uint32_t own)
{
    const struct expr_step *steps = combine->steps.items;
    return combine->steps.count == 3 && steps[0].kind == STEP_COLUMN && steps[0].column == own &&
           steps[1].kind == STEP_COLUMN && steps[1].column == own && steps[2].argument_count == 2 &&
           steps[2].function == expr_find_function("sum", strlen("sum"))->apply;
}

static bool holds_squares(const struct metric *metric)
{
    return ends_with(metric->name, ":accum2");
}

static bool reads_squares(const struct profile *profile, const struct expr *formula)
{
    array_each (step, &formula->steps)
        if (expr_step_reads_column(step) &&
            holds_squares(&profile->metrics.items[column_metric(step->column)]))
            return true;
    return false;
}

static void apply_combine(struct formula_target *target, struct metric *metric)
{
    struct expr *combine =
        target->column->formulas[FORMULA_COMBINE] ? parse_formula(target, FORMULA_COMBINE) : NULL;
    /* ":num-src" is the number of threads, which merging must not change. ":accum2" is a sum of
     * squares, and the squares of two contexts do not add up to the square of their sum. */
    if (ends_with(metric->name, ":num-src"))
        metric->merge = MERGE_AS_TOTAL;
    else if (!combine || !sums_itself(combine, own_column(target)) || holds_squares(metric))
        metric->merge = MERGE_UNKNOWN;
    expr_free(combine);
}

static void apply_finalize(struct formula_target *target, struct metric *metric)
{
    struct expr *formula = parse_formula(target, FORMULA_FINALIZE);
    if (!formula || expr_lone_column(formula) == own_column(target)) {
        expr_free(formula);
        return;
    }
    metric->formula[target->side] = formula;
    /* A formula that reads a sum of squares is a standard deviation, or is derived from one. */
    if (reads_squares(target->profile, formula)) {
        metric->merge = MERGE_UNKNOWN;
        metric->never_negative = true;
    }
}

void formulas_apply(const struct columns *columns, const struct column *column,
                    struct profile *profile)
{
    struct metric *metric = &profile->metrics.items[column->metric];
    for (enum side side = INCLUSIVE; side < SIDE_COUNT; side++) {
        struct formula_target target = {columns, column, side, profile};
        if (!column_has_side(column, side))
            continue;
        if (column->kind == COLUMN_COMPUTED) {
            metric->formula[side] = parse_formula(
                &target, column->formulas[FORMULA_VIEW] ? FORMULA_VIEW : FORMULA_FINALIZE);
        } else if (column->kind == COLUMN_ACCUMULATOR) {
            apply_combine(&target, metric);
            if (column->formulas[FORMULA_FINALIZE] && !metric->lacks_side[side])
                apply_finalize(&target, metric);
        }
    }
}
