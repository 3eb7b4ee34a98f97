#include "model/metric.h"

#include "base/index.h"
#include "base/memory.h"
#include "model/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct expr *column_formula(const metric_list *metrics, uint32_t column)
{
    if (column == CALLS_COLUMN)
        return NULL;
    return metrics->items[column_metric(column)].formula[column_side(column)];
}

static bool is_plain_sum(const struct metric *metric)
{
    return metric->merge == MERGE_SUM && !metric->formula[INCLUSIVE] && !metric->formula[EXCLUSIVE];
}

char *metric_name_without_unit(const struct metric *metric)
{
    const char *name = metric->name;
    char *unit = format_text(" (%s)", metric->unit ? metric->unit : "");
    const char *at =
        unit_parse(metric->unit).dimension != DIMENSION_UNITLESS ? strstr(name, unit) : NULL;
    char *plain = at && at > name ? format_text("%.*s%s", (int)(at - name), name, at + strlen(unit))
                                  : format_text("%s", name);
    free(unit);
    return plain;
}

bool metric_adds_up(const metric_list *metrics, size_t index)
{
    const struct metric *metric = &metrics->items[index];
    const struct expr *formula =
        metric->formula[metric->lacks_side[INCLUSIVE] ? EXCLUSIVE : INCLUSIVE];
    if (!formula)
        return is_plain_sum(metric);
    array_each (step, &formula->steps) {
        if (step->kind != STEP_COLUMN || step->column == CALLS_COLUMN)
            continue;
        const struct metric *operand = &metrics->items[column_metric(step->column)];
        /* A formula that refers to its own metric reads the stored value. */
        if (operand == metric ? metric->merge != MERGE_SUM : !is_plain_sum(operand))
            return false;
    }
    return expr_is_linear(formula);
}

/* For the depth-first search that sorts the formulas topologically. */
enum mark { UNSEEN, ON_STACK, ORDERED, CIRCULAR };

struct visit {
    uint32_t column, next_step;
};

void metrics_order_formulas(const metric_list *metrics, id_list *order, id_list *circular)
{
    uint32_t columns = column_count(metrics->count);
    enum mark *marks = allocate(columns, sizeof *marks);
    ARRAY(struct visit) stack = {0};
    for (uint32_t start = 0; start < columns; start++) {
        if (marks[start] != UNSEEN || !column_formula(metrics, start))
            continue;
        array_push(&stack, (struct visit){start, 0});
        marks[start] = ON_STACK;
        while (stack.count) {
            struct visit *visit = &array_last(&stack);
            const struct expr *formula = column_formula(metrics, visit->column);
            if (marks[visit->column] == CIRCULAR) {
                array_push(circular, array_pop(&stack).column);
                if (stack.count)
                    marks[array_last(&stack).column] = CIRCULAR;
            } else if (visit->next_step == formula->steps.count) {
                marks[visit->column] = ORDERED;
                array_push(order, array_pop(&stack).column);
            } else {
                const struct expr_step *step = &formula->steps.items[visit->next_step++];
                uint32_t operand = step->column;
                if (!expr_step_reads_column(step) || operand == visit->column ||
                    !column_formula(metrics, operand))
                    continue;
                if (marks[operand] == UNSEEN) {
                    marks[operand] = ON_STACK;
                    array_push(&stack, (struct visit){operand, 0});
                } else if (marks[operand] != ORDERED) {
                    marks[visit->column] = CIRCULAR;
                }
            }
        }
    }
    array_free(&stack);
    free(marks);
}

void metrics_evaluate(const metric_list *metrics, const id_list *order, double *row,
                      const double *totals)
{
    array_each (column, order) {
        double stored = row[*column];
        row[*column] = expr_evaluate(column_formula(metrics, *column), row, totals);
        if (isnan(row[*column]) && stored > 0 &&
            metrics->items[column_metric(*column)].never_negative)
            row[*column] = 0;
    }
}
