#include "model/metric.h"

#include "base/index.h"
#include "base/memory.h"
#include "model/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct expr *formula_of(const metric_list *metrics, uint32_t column)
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
        unit_parse(metric->unit).dimension != DIMENSION_COUNT ? strstr(name, unit) : NULL;
    char *plain = at && at > name ? format_text("%.*s%s", (int)(at - name), name, at + strlen(unit))
                                  : format_text("%s", name);
    free(unit);
    return plain;
}

bool metric_adds_up(const metric_list *metrics, size_t metric)
{
    const struct metric *own = &metrics->items[metric];
    const struct expr *formula = own->formula[own->lacks[INCLUSIVE] ? EXCLUSIVE : INCLUSIVE];
    if (!formula)
        return is_plain_sum(own);
    array_each (step, &formula->steps) {
        if (step->kind != STEP_COLUMN || step->column == CALLS_COLUMN)
            continue;
        const struct metric *operand = &metrics->items[column_metric(step->column)];
        if (operand == own ? own->merge != MERGE_SUM : !is_plain_sum(operand))
            return false;
    }
    return expr_is_linear(formula);
}

/* For the depth-first search that sorts the formulas topologically. */
enum mark { UNSEEN, OPEN, ORDERED, CIRCULAR };

struct visit {
    uint32_t column, next_step;
};

void metrics_order_formulas(const metric_list *metrics, id_list *order, id_list *circular)
{
    uint32_t columns = column_count(metrics->count);
    enum mark *marks = allocate(columns, sizeof *marks);
    ARRAY(struct visit) stack = {0};
    for (uint32_t start = 0; start < columns; start++) {
        if (marks[start] != UNSEEN || !formula_of(metrics, start))
            continue;
        array_push(&stack, (struct visit){start, 0});
        marks[start] = OPEN;
        while (stack.count) {
            struct visit *visit = &array_last(&stack);
            const struct expr *formula = formula_of(metrics, visit->column);
            if (marks[visit->column] == CIRCULAR) {
                array_push(circular, array_pop(&stack).column);
                if (stack.count)
                    marks[array_last(&stack).column] = CIRCULAR;
            } else if (visit->next_step == formula->steps.count) {
                marks[visit->column] = ORDERED;
                array_push(order, array_pop(&stack).column);
            } else {
                const struct expr_step *step = &formula->steps.items[visit->next_step++];
                uint32_t read = step->column;
                if (!expr_step_reads(step) || read == visit->column || !formula_of(metrics, read))
                    continue;
                if (marks[read] == UNSEEN) {
                    marks[read] = OPEN;
                    array_push(&stack, (struct visit){read, 0});
                } else if (marks[read] != ORDERED) {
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
        row[*column] = expr_evaluate(formula_of(metrics, *column), row, totals);
        if (isnan(row[*column]) && stored > 0 &&
            metrics->items[column_metric(*column)].never_negative)
            row[*column] = 0;
    }
}
