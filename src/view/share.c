#include "view/share.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/memory.h"
#include "match/matcher.h"
#include "model/code.h"
#include "model/components.h"
#include "model/graph.h"
#include "model/values.h"
#include "study/cost_table.h"
#include "study/run.h"
#include "study/study.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>

struct summer {
    const struct run *run;
    struct matcher *matcher;
    uint32_t column;
    double *row;
};

/* Through the run's formulas, since the cost may be a view of other columns. */
static double cost_of(struct summer *summer, const id_list *slots, enum side side)
{
    struct cost_reader reader = cost_reader_for(summer->run);
    cost_table_clear(&reader, summer->row);
    array_each (slot, slots)
        cost_table_add(&reader, *slot, TAKE_ALL, summer->row);
    run_evaluate(summer->run, summer->row, slots->count > 1);
    return summer->row[column_of(column_metric(summer->column), side)];
}

static double tree_cost(struct summer *summer, const struct view *view, struct share *share)
{
    const scope_list *tree = &summer->run->profile->tree;
    const struct part *top = view->top->parts[THIS_RUN];
    uint32_t first = top && top->role == ROLE_CONTEXT ? top->members[0] : 0;
    id_list outermost = {0};
    for (uint32_t at = first ? first : 1; at < tree->items[first].end;) {
        bool has_row = view->layout.kind == VIEW_TREE || kind_is_frame(tree->items[at].kind) ||
                       (view->layout.kind == VIEW_FLAT && view->layout.grouping == BY_LINE);
        bool matches = has_row && matcher_scope(summer->matcher, at);
        if (matches)
            array_push(&outermost, at);
        at = matches ? tree->items[at].end : at + 1;
    }
    share->own_only = summer->run->roots_overlap && outermost.count > 1;
    double cost =
        cost_of(summer, &outermost, share->own_only ? EXCLUSIVE : column_side(summer->column));
    array_free(&outermost);
    return cost;
}

/* Each component's fraction that lies under matches goes up its arcs, callees first. */
static double graph_cost(struct summer *summer, struct share *share)
{
    const struct graph *graph = &summer->run->profile->graph;
    const struct values *values = summer->run->values;
    struct components components = components_find(graph);
    double *covered = allocate(graph->nodes.count, sizeof *covered);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        uint32_t at = components.order[i];
        const struct node *node = &graph->nodes.items[at];
        bool matches =
            node->kind != KIND_CYCLE && matcher_procedure(summer->matcher, node->procedure);
        if (matches) {
            covered[node->component] += values_get(
                values, node->component == at ? node->slot : node_top_slot(node), summer->column);
            share->estimated |= node->estimated;
        }
        struct ids arcs = matches ? (struct ids){0} : buckets_get(&graph->arcs_out, at);
        for (uint32_t a = 0; a < arcs.count; a++) {
            const struct arc *arc = &graph->arcs.items[arcs.at[a]];
            uint32_t component = graph->nodes.items[arc->callee].component;
            double whole = values_get(values, graph->nodes.items[component].slot, summer->column);
            if (component != node->component && whole > 0)
                covered[node->component] += values_get(values, arc->slot, summer->column) *
                                            fmin(1, covered[component] / whole);
        }
    }
    double cost = 0;
    for (uint32_t at = 0; at < graph->nodes.count; at++) {
        const struct node *node = &graph->nodes.items[at];
        double whole = values_get(values, node->slot, summer->column);
        if (node->component == at && whole > 0)
            cost += values_get(values, node_top_slot(node), summer->column) *
                    fmin(1, covered[at] / whole);
    }
    free(covered);
    components_free(&components);
    return cost;
}

/* Rows of lines, files and modules do not overlap in their own costs. */
static double flat_cost(struct search *search, uint32_t column, bool *found)
{
    double cost = 0;
    struct rows rows = row_children(search->view, &search->view->root);
    for (uint32_t i = 0; i < rows.count; i++) {
        if (row_matches(search->matchers, rows.at[i])) {
            cost += rows.at[i]->values[column_of(column_metric(column), EXCLUSIVE)];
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
    if (column != NO_ID && column_metric(column) >= run->profile->metrics.count)
        column = study_cost_column(study, NO_ID);
    /* Only a measured tree can tell the matches inside a zoom from those elsewhere. */
    bool is_whole =
        !view->top->level || (view->layout.kind == VIEW_TREE && run->profile->shape == SHAPE_TREE &&
                              view->top->parts[THIS_RUN]);
    if (column == NO_ID || !is_whole || view->filter || view->focus)
        return share;

    double cost = 0;
    if (view->layout.kind == VIEW_FLAT && view->layout.grouping != BY_PROCEDURE)
        cost = flat_cost(search, column, &share.own_only);
    if (!share.own_only) {
        struct summer summer = {run, search->matchers, column,
                                allocate(study_width(study), sizeof(double))};
        cost = run->profile->shape == SHAPE_TREE ? tree_cost(&summer, view, &share)
                                                 : graph_cost(&summer, &share);
        free(summer.row);
    }
    share.fraction = cost / study_percent_base(study, column);
    return share;
}
