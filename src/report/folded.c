/* Each line is one stack: its frames, outermost first, and the cost that ends there. The cost of
 * loops and lines is added to their frame, and that of omitted rows to their parent. */
#include "report/folded.h"

#include "base/array.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/profile.h"
#include "model/values.h"
#include "present/shorten.h"
#include "report/report.h"
#include "report/row_choice.h"
#include "report/stack_tally.h"
#include "study/shapes/part.h"
#include "study/study.h"
#include "view/view.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_METRICS = 2 }; /* a comparison may print the values of both runs */

/* The state that a row passes to its children. */
struct level {
    uint32_t frame_count;
    size_t size; /* the length of the stack's text */
    /* By metric: the factor for the costs of the children. It is below 1 if a graph's estimated
     * calls cost more than their caller. */
    double scales[MAX_METRICS];
};

struct stack_writer {
    struct report *report;
    uint32_t metrics[MAX_METRICS];
    size_t metric_count;
    bool has_negative;
    struct stack_tally *tally; /* if set, stacks are counted there and not written */
    ARRAY(char) stack;
    ARRAY(struct level) levels;
};

static bool is_frame(const struct view *view, const struct row *row)
{
    return row_depth(view, row) == 0 || view->layout.kind == VIEW_FLAT ||
           part_is_procedure(row_part(row));
}

static double zero_if_unknown(double value)
{
    return isnan(value) ? 0 : value;
}

/* Returns the inclusive cost of the printed frames directly below a row. Sets `has_omitted_row` if
 * a row is left out. */
static double cost_printed_below(struct stack_writer *writer, struct row *frame, uint32_t metric,
                                 bool *has_omitted_row)
{
    struct view *view = writer->report->view;
    const struct row_choice *choice = &writer->report->choice;
    double cost = 0;
    ARRAY(struct row *) pending = {0};
    array_push(&pending, frame);
    while (pending.count) {
        struct rows below = row_children(view, array_pop(&pending));
        for (uint32_t i = 0; i < below.count; i++) {
            if (!row_choice_includes(choice, below.at[i]))
                *has_omitted_row = true;
            else if (is_frame(view, below.at[i]))
                cost += zero_if_unknown(below.at[i]->values[column_index(metric, INCLUSIVE)]);
            else
                array_push(&pending, below.at[i]);
        }
    }
    array_free(&pending);
    return cost;
}

/* Returns the cost of the stack that ends at the row. Lowers `scale` if the callees' estimated
 * costs must shrink to fit into the row's inclusive cost. */
static double stack_weight(struct stack_writer *writer, struct row *row, uint32_t metric,
                           double *scale)
{
    const struct view *view = writer->report->view;
    double inclusive = row->values[column_index(metric, INCLUSIVE)];
    double exclusive = zero_if_unknown(row->values[column_index(metric, EXCLUSIVE)]);
    /* In the flat view, only the top rows count. A cycle does not, since its members have rows of
     * their own. */
    if (view->layout.kind == VIEW_FLAT)
        return row_depth(view, row) || (row_part(row)->kind == KIND_CYCLE && row != view->top)
                   ? 0
                   : exclusive;
    if (view->study->runs[THIS_RUN].roots_overlap || isnan(inclusive))
        return row->level && part_is_procedure(row_part(row)) ? exclusive : 0;
    bool has_omitted_row = false;
    double below = cost_printed_below(writer, row, metric, &has_omitted_row);
    double rest = inclusive - below;
    /* Here and below, a small multiple of DBL_EPSILON allows for rounding in the sum. */
    if (view->layout.kind == VIEW_CALLERS)
        return fabs(rest) > DBL_EPSILON * 16 * fabs(inclusive) ? rest : 0;
    double own = row->level ? fmin(exclusive, inclusive) : 0;
    if (study_is_unfolded(view->study) && own >= 0 && own - rest > DBL_EPSILON * 1024 * inclusive) {
        *scale *= (inclusive - own) / below;
        return own;
    }
    /* `rest` can differ from the exclusive cost. A small difference comes from the profile's
     * rounding and is ignored. A large one is the cost of pruned calls, which stays with this
     * frame. */
    const double tolerance = 1e-5;
    return has_omitted_row || fabs(rest - exclusive) > tolerance * fabs(inclusive) ? rest
                                                                                   : exclusive;
}

static void push_frame(struct stack_writer *writer, const char *name)
{
    char *safe = text_sanitize(name);
    if (writer->stack.count)
        array_push(&writer->stack, ';');
    for (const char *at = safe; *at; at++)
        array_push(&writer->stack, *at == ';' ? ':' : *at);
    free(safe);
}

/* Writes the weight without an exponent, which flame graph tools cannot parse. */
static void put_weight(FILE *out, double weight)
{
    enum { DIGITS = 12 };
    int decimals = weight == trunc(weight) ? 0 : DIGITS - (int)ceil(log10(weight));
    char *text = format_text("%.*f", decimals > 0 ? decimals : 0, weight);
    size_t size = strlen(text);
    while (decimals > 0 && text[size - 1] == '0')
        size--;
    fprintf(out, " %.*s", (int)size - (text[size - 1] == '.'), text);
    free(text);
}

static void put_stack(struct stack_writer *writer, struct row *row, struct level *level)
{
    size_t count = writer->metric_count;
    assert(count <= MAX_METRICS);
    double weights[MAX_METRICS] = {0};
    bool has_cost = false;
    for (size_t i = 0; i < count; i++) {
        double scale = level->scales[i];
        double weight = scale * stack_weight(writer, row, writer->metrics[i], &level->scales[i]);
        weights[i] = weight >= DBL_MIN && isfinite(weight) ? weight : 0;
        has_cost |= weights[i] > 0;
        writer->has_negative |=
            weight < 0 && row->values[column_index(writer->metrics[i], EXCLUSIVE)] < 0;
    }
    if (!has_cost || !writer->stack.count)
        return;
    if (writer->tally) {
        stack_tally_add(writer->tally, level->frame_count);
        return;
    }
    FILE *out = writer->report->out;
    fwrite(writer->stack.items, 1, writer->stack.count, out);
    for (size_t i = 0; i < count; i++)
        put_weight(out, weights[i]);
    putc('\n', out);
}

static bool put_row(void *state, struct row *row)
{
    struct stack_writer *writer = state;
    const struct view *view = writer->report->view;
    writer->levels.count = row_depth(view, row) + 1;
    struct level level = array_last(&writer->levels);
    writer->stack.count = level.size;
    if (is_frame(view, row)) {
        push_frame(writer, shown_name(row_facts(view, row).name));
        level.frame_count++;
        put_stack(writer, row, &level);
    }
    level.size = writer->stack.count;
    array_push(&writer->levels, level);
    return !ferror(writer->report->out);
}

static void put_rows(struct stack_writer *writer, struct row_choice *choice)
{
    struct view *view = writer->report->view;
    struct level top = {.scales = {1, 1}};
    writer->stack.count = writer->levels.count = 0;
    /* The total has no frame, so no line is written for it, but it may scale its children. */
    if (view->layout.kind == VIEW_TREE && !view->top->level)
        put_stack(writer, view->top, &top);
    array_push(&writer->levels, top);
    row_choice_walk(choice, put_row, writer);
}

static bool may_be_deep(const struct study *study)
{
    bool is_deep = false;
    for (size_t at = 0; at < study->run_count && !is_deep; at++) {
        const struct profile *profile = study->runs[at].profile;
        uint32_t *depths = stack_tally_depths(&profile->tree);
        is_deep = depths || study->runs[at].shape->is_unfolded;
        free(depths);
    }
    return is_deep;
}

/* Counts the frames in a first pass, so that a report past the limit is refused before any of it is
 * written. */
static bool fits_limit(struct stack_writer *writer)
{
    struct study *study = writer->report->view->study;
    struct row_choice choice = writer->report->choice;
    if (choice.depth < LIMIT_WRITTEN_RATIO || !may_be_deep(study))
        return true;
    /* The counting pass must not free the rows, or their `picked` flags would be lost. */
    choice.keeps_rows |= choice.rule == PICKED_ROWS;
    struct stack_tally tally = {0};
    writer->tally = &tally;
    put_rows(writer, &choice);
    writer->tally = NULL;
    return !failed(&study->error) &&
           stack_tally_fits(tally, "cut them with --depth", &study->error);
}

bool report_can_fold(const struct view *view, struct error *error)
{
    uint32_t metric = view->order.metric;
    return metric == NO_ID || column_metric(study_cost_column(view->study, metric)) == metric ||
           row_weight_is_change(view) ||
           fail(error, "%s is not an additive metric, so it cannot be folded",
                view->study->metrics.items[metric].name);
}

void report_folded(struct report *report)
{
    uint32_t column = study_cost_column(report->view->study, report->view->order.metric);
    if (column == NO_ID)
        return;
    struct view *view = report->view;
    struct stack_writer writer = {report, {column_metric(column)}, .metric_count = 1};
    if (report->options->folds_both_runs && row_weight_is_change(view)) {
        struct compared_metrics compared = study_compared(view->study, view->order.metric);
        writer = (struct stack_writer){report, {compared.before, compared.now}, .metric_count = 2};
    }
    if (fits_limit(&writer))
        put_rows(&writer, &report->choice);
    if (writer.has_negative)
        array_push(
            &view->study->warnings,
            "stacks with a negative cost are left out, since a flame graph has no place for them");
    array_free(&writer.stack);
    array_free(&writer.levels);
}
