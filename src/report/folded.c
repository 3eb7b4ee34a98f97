/* One line for each stack: its frames, outermost first, and the cost that ends there. Loops and
 * lines count towards their frame, and rows that are left out towards their parent. */
#include "report/folded.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/values.h"
#include "report/report.h"
#include "report/row_choice.h"
#include "study/part.h"
#include "study/study.h"
#include "view/view.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct stack_writer {
    struct report *report;
    uint32_t metric;
    ARRAY(char) stack;
    ARRAY(size_t) sizes; /* of the stack's text, by depth */
};

static bool is_frame(const struct view *view, const struct row *row)
{
    return row_depth(view, row) == 0 || view->layout.kind == VIEW_FLAT ||
           part_is_procedure(row_part(row));
}

static double known(double value)
{
    return isnan(value) ? 0 : value;
}

/* The inclusive cost of the frames that are printed straight below a row. */
static double cost_printed_below(struct stack_writer *writer, struct row *frame, bool *is_cut)
{
    struct view *view = writer->report->view;
    const struct row_choice *choice = &writer->report->choice;
    double cost = 0;
    ARRAY(struct row *) pending = {0};
    array_push(&pending, frame);
    while (pending.count) {
        struct rows below = row_children(view, array_pop(&pending));
        for (uint32_t i = 0; i < below.count; i++) {
            if (!row_choice_takes(choice, below.at[i]))
                *is_cut = true;
            else if (is_frame(view, below.at[i]))
                cost += known(below.at[i]->values[column_of(writer->metric, INCLUSIVE)]);
            else
                array_push(&pending, below.at[i]);
        }
    }
    array_free(&pending);
    return cost;
}

static double weight_of(struct stack_writer *writer, struct row *row)
{
    const struct view *view = writer->report->view;
    double inclusive = row->values[column_of(writer->metric, INCLUSIVE)];
    double exclusive = known(row->values[column_of(writer->metric, EXCLUSIVE)]);
    if (view->layout.kind == VIEW_FLAT)
        return row_depth(view, row) ? 0 : exclusive;
    if (view->study->runs[THIS_RUN].roots_overlap || isnan(inclusive))
        return part_is_procedure(row_part(row)) ? exclusive : 0;
    /* The two differ where a profile has pruned small calls, and by the rounding of its values. */
    const double rounding = 1e-5;
    bool is_cut = false;
    double rest = inclusive - cost_printed_below(writer, row, &is_cut);
    if (view->layout.kind == VIEW_CALLERS)
        return fabs(rest) > DBL_EPSILON * 16 * fabs(inclusive) ? rest : 0;
    return is_cut || fabs(rest - exclusive) > rounding * fabs(inclusive) ? rest : exclusive;
}

static void push_frame(struct stack_writer *writer, const char *name)
{
    char *inert = text_inert(name);
    if (writer->stack.count)
        array_push(&writer->stack, ';');
    for (const char *at = inert; *at; at++)
        array_push(&writer->stack, *at == ';' ? ':' : *at);
    free(inert);
}

/* Flame graph tools read no exponents. */
static void put_weight(FILE *out, double weight)
{
    enum { DIGITS = 12 };
    int decimals = weight == trunc(weight) ? 0 : DIGITS - (int)ceil(log10(weight));
    char *text = format_text("%.*f", decimals > 0 ? decimals : 0, weight);
    size_t size = strlen(text);
    while (decimals > 0 && text[size - 1] == '0')
        size--;
    fprintf(out, " %.*s\n", (int)size - (text[size - 1] == '.'), text);
    free(text);
}

static bool put_row(void *state, struct row *row)
{
    struct stack_writer *writer = state;
    const struct view *view = writer->report->view;
    FILE *out = writer->report->out;
    writer->sizes.count = row_depth(view, row);
    writer->stack.count = writer->sizes.count ? array_last(&writer->sizes) : 0;
    if (is_frame(view, row)) {
        push_frame(writer, row_facts(view, row).name);
        double weight = weight_of(writer, row);
        if (weight >= DBL_MIN && isfinite(weight) && writer->stack.count) {
            fwrite(writer->stack.items, 1, writer->stack.count, out);
            put_weight(out, weight);
        }
    }
    array_push(&writer->sizes, writer->stack.count);
    return !ferror(out);
}

bool report_can_fold(const struct view *view, struct error *error)
{
    uint32_t metric = view->order.metric;
    return column_metric(study_cost_column(view->study, metric)) == metric ||
           fail(error, "%s is no cost that adds up, so it cannot be folded",
                view->study->metrics.items[metric].name);
}

void report_folded(struct report *report)
{
    uint32_t column = study_cost_column(report->view->study, report->view->order.metric);
    if (column == NO_ID)
        return;
    struct stack_writer writer = {report, .metric = column_metric(column)};
    row_choice_walk(&report->choice, put_row, &writer);
    array_free(&writer.stack);
    array_free(&writer.sizes);
}
