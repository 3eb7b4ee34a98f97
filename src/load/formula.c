#include "load/formula.h"

#include "model/expr.h"
#include "model/values.h"

struct operands {
    size_t count; /* the number of metrics that a formula may refer to */
    enum side side;
};

static uint32_t resolve_reference(void *state, const struct expr_reference *reference)
{
    const struct operands *operands = state;
    if (reference->name || reference->number >= operands->count)
        return NO_ID;
    return column_index(reference->number, operands->side);
}

uint32_t add_formula_metric(struct profile *profile, struct metric metric, const char *formula)
{
    for (enum side side = INCLUSIVE; side < SIDE_COUNT; side++) {
        struct operands operands = {profile->metrics.count, side};
        struct expr_error mistake;
        metric.formula[side] =
            expr_parse(formula, &(struct expr_resolver){resolve_reference, &operands}, &mistake);
    }
    /* The sides differ only in their columns, so both are valid or neither is. */
    return metric.formula[INCLUSIVE] ? profile_add_metric(profile, metric) : NO_ID;
}
