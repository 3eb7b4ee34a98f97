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
struct owner {
    const struct columns *columns;
    const struct column *column;
    enum side side;
    struct profile *profile;
};

static uint32_t own_column(const struct owner *owner)
{
    return column_of(owner->column->metric, owner->side);
}

static uint32_t resolve(void *state, const struct expr_reference *reference)
{
    const struct owner *owner = state;
    bool by_order = reference->sigil == '#';
    const struct id_table *table = by_order ? &owner->columns->by_order : &owner->columns->by_id;
    uint32_t position = reference->name ? NO_ID : id_table_get(table, reference->number);
    if (position == NO_ID)
        return NO_ID;
    /* Only inclusive columns have an order number, so in an exclusive formula #n means the
     * exclusive partner. */
    const struct column *named = &owner->columns->list.items[position];
    bool follows_owner = named->side == SIDES || (by_order && owner->column->side == EXCLUSIVE);
    return column_of(named->metric, follows_owner ? owner->side : named->side);
}

static struct expr *parse(struct owner *owner, enum formula_type type)
{
    struct profile *profile = owner->profile;
    struct metric *metric = &profile->metrics.items[owner->column->metric];
    const char *text = profile_text(profile, owner->column->formulas[type]);
    struct expr_mistake mistake;
    struct expr *formula = expr_parse(text, &(struct expr_scope){resolve, owner}, &mistake);
    if (formula)
        return formula;
    if (owner->column->side != SIDES || owner->side == INCLUSIVE)
        profile_warn(profile, "the formula \"%.80s\" of %.200s cannot be read: %s", text,
                     metric->name, mistake.cause);
    metric->lacks[owner->side] = metric->hidden[owner->side] = true;
    return NULL;
}

/* Whether the combine formula is "sum($n, $n)", where $n is the column itself. */
static bool sums_itself(const struct expr *combine, uint32_t own)
{
    const struct expr_step *steps = combine->steps.items;
    return combine->steps.count == 3 && steps[0].kind == STEP_COLUMN && steps[0].column == own &&
           steps[1].kind == STEP_COLUMN && steps[1].column == own && steps[2].arguments == 2 &&
           steps[2].function == expr_function_named("sum", strlen("sum"))->apply;
}

static bool holds_squares(const struct metric *metric)
{
    return ends_with(metric->name, ":accum2");
}

static bool is_deviation(const struct profile *profile, const struct expr *formula)
{
    array_each (step, &formula->steps)
        if (expr_step_reads(step) &&
            holds_squares(&profile->metrics.items[column_metric(step->column)]))
            return true;
    return false;
}

static void apply_combine(struct owner *owner, struct metric *metric)
{
    struct expr *combine =
        owner->column->formulas[FORMULA_COMBINE] ? parse(owner, FORMULA_COMBINE) : NULL;
    /* The squares of two contexts do not add up to the square of their sum. */
    if (ends_with(metric->name, ":num-src"))
        metric->merge = MERGE_AS_TOTAL;
    else if (!combine || !sums_itself(combine, own_column(owner)) || holds_squares(metric))
        metric->merge = MERGE_UNKNOWN;
    expr_free(combine);
}

static void apply_finalize(struct owner *owner, struct metric *metric)
{
    struct expr *formula = parse(owner, FORMULA_FINALIZE);
    if (!formula || expr_lone_column(formula) == own_column(owner)) {
        expr_free(formula);
        return;
    }
    metric->formula[owner->side] = formula;
    if (is_deviation(owner->profile, formula)) {
        metric->merge = MERGE_UNKNOWN;
        metric->never_negative = true;
    }
}

void formulas_apply(const struct columns *columns, const struct column *column,
                    struct profile *profile)
{
    struct metric *metric = &profile->metrics.items[column->metric];
    for (enum side side = INCLUSIVE; side < SIDES; side++) {
        struct owner owner = {columns, column, side, profile};
        if (!column_gives(column, side))
            continue;
        if (column->kind == COLUMN_COMPUTED) {
            metric->formula[side] =
                parse(&owner, column->formulas[FORMULA_VIEW] ? FORMULA_VIEW : FORMULA_FINALIZE);
        } else if (column->kind == COLUMN_ACCUMULATOR) {
            apply_combine(&owner, metric);
            if (column->formulas[FORMULA_FINALIZE] && !metric->lacks[side])
                apply_finalize(&owner, metric);
        }
    }
}
