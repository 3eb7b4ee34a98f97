#include "view/share.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/memory.h"
#include "match/matcher.h"
#include "model/code.h"
#include "model/graph/graph.h"
#include "model/values.h"
#include "study/run.h"
#include "study/shapes/cost_table.h"
#include "study/study.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>

/* Adds the exclusive costs of the matching rows. Unlike inclusive costs, those do not overlap
 * between lines, files or modules. */
static double sum_matching_flat_rows(struct search *search, uint32_t column, bool *found)
{
    double cost = 0;
    struct rows rows = row_children(search->view, &search->view->root);
    for (uint32_t i = 0; i < rows.count; i++) {
        if (row_matches(search->matchers, rows.at[i])) {
            cost += rows.at[i]->values[column_index(column_metric(column), EXCLUSIVE)];
            *found = true;
        }
    }
    return cost;
}

struct share share_of_matches(struct search *search)
{
    const struct view *view = search->view;
    const struct study *study = view->study;
    const struct run *run = &study->runs[THIS_RUN];
    struct share share = {.fraction = NAN};
    uint32_t column = study_cost_column(study, view->order.metric);
    /* The matches are measured in this run's profile, so the default metric replaces one that the
     * profile lacks. */
    if (column != NO_ID && column_metric(column) >= run->profile->metrics.count)
        column = study_cost_column(study, NO_ID);
    /* Only in a measured tree can the matches inside a zoom be separated from those outside it. */
    bool can_measure =
        !view->top->level ||
        (view->layout.kind == VIEW_TREE && !run->shape->is_unfolded && view->top->parts[THIS_RUN]);
    if (column == NO_ID || !can_measure || view->filter || view->focus)
        return share;

    double cost = 0;
    if (view->layout.kind == VIEW_FLAT && view->layout.grouping != BY_PROCEDURE)
        cost = sum_matching_flat_rows(search, column, &share.own_only);
    if (!share.own_only) {
        bool by_line = view->layout.kind == VIEW_FLAT && view->layout.grouping == BY_LINE;
        struct matched_cost matched = run->shape->cost_of_matches(&(struct match_query){
            run, &search->matchers->of_run[THIS_RUN], column, view->top->parts[THIS_RUN],
            view->layout.kind != VIEW_TREE && !by_line});
        cost = matched.cost;
        share.estimated = matched.estimated;
        share.own_only = matched.own_only;
    }
    share.fraction = cost / study_percent_base(study, column);
    return share;
}
