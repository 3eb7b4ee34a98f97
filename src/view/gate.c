#include "view/gate.h"

#include "base/error.h"
#include "model/values.h"
#include "study/compare/chance.h"
#include "study/study.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BLAMED = 5 };

double gate_parse_percent(const char *text)
{
    char *end;
    double percent = strtod(text, &end);
    bool is_plain = end > text && strspn(text, "0123456789.") == (size_t)(end - text);
    return is_plain && isfinite(percent) && !end[*end == '%'] ? percent : NAN;
}

/* Adds the row if it grew by more than that fraction of itself, and than its noise. */
static void judge_row(const struct view *view, const struct row *row, uint32_t column,
                      double fraction, growth_list *grown)
{
    const double rounding = 1e-9;
    struct compared compared = study_compared(view->study, column_metric(column));
    struct growth growth = {row->level ? row_facts(view, row).name : NULL,
                            row->values[column_of(compared.before, column_side(column))],
                            row->values[column_of(compared.now, column_side(column))]};
    if (row->values[column] > (fraction + rounding) * fabs(growth.before) &&
        !chance_explains(view->study, row->values, column))
        array_push(grown, growth);
}

/* A graph may know a row's own cost and not its inclusive one. */
static uint32_t column_for(const struct row *row, uint32_t change, enum side side)
{
    return column_of(change, isnan(row->values[column_of(change, side)]) ? !side : side);
}

static void blame(struct gate *gate, struct study *study, uint32_t change, struct error *error)
{
    const double least_share = 0.05;
    struct view *view = view_new(study, (struct layout){.kind = VIEW_FLAT},
                                 (struct order){change, .key = SORT_EXCLUSIVE}, NULL, NULL, error);
    struct rows rows = view ? row_children(view, &view->root) : (struct rows){0};
    uint32_t column = column_of(change, EXCLUSIVE);
    growth_list *blamed = &gate->blamed;
    for (uint32_t at = 0; at < rows.count && blamed->count < MOST_BLAMED; at++)
        if (!blamed->count || rows.at[at]->values[column] >=
                                  least_share * (blamed->items->now - blamed->items->before))
            judge_row(view, rows.at[at], column, 0, blamed);
    view_free(view);
}

bool gate_judge(struct gate *gate, const struct request *request, struct study *study,
                double percent, struct error *error)
{
    *gate = (struct gate){0};
    struct order order;
    if (!request_order(request, study, &order, error))
        return false;
    uint32_t change = study_change_of(study, order.metric);
    if (change == NO_ID)
        return fail(error, "--fail-above needs a metric that the earlier run has too");
    gate->metric = study->roles.items[change].of;

    struct view *view =
        view_new(study, request->layout, (struct order){change, .key = SORT_INCLUSIVE}, NULL,
                 request->focus, error);
    if (!view)
        return false;
    uint32_t of_total = column_for(&view->root, change, INCLUSIVE);
    if (isnan(view->root.values[of_total]) && !request->focus)
        fail(error, "--fail-above cannot judge %s, whose total is unknown; name rows with --focus",
             study->metrics.items[gate->metric].name);
    judge_row(view, &view->root, of_total, percent / 100, &gate->failed);
    bool total_failed = gate->failed.count > 0;
    struct rows kept = request->focus ? row_children(view, &view->root) : (struct rows){0};
    enum side side = request->sort == SORT_EXCLUSIVE ? EXCLUSIVE : INCLUSIVE;
    for (uint32_t at = 0; at < kept.count; at++)
        judge_row(view, kept.at[at], column_for(kept.at[at], change, side), percent / 100,
                  &gate->failed);
    gate->focus_is_empty = request->focus && !kept.count;
    view_free(view);
    if (total_failed && study->roles.items[change].adds_up)
        blame(gate, study, change, error);
    if (failed(&study->trouble)) {
        *error = study->trouble;
        error->is_about_input = true;
    }
    return !failed(error);
}

void gate_free(struct gate *gate)
{
    array_free(&gate->failed);
    array_free(&gate->blamed);
}
