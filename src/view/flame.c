#include "view/flame.h"

#include "base/memory.h"
#include "model/values.h"
#include "study/compare/significance.h"
#include "study/study.h"

#include <math.h>
#include <stdlib.h>

struct row *flame_base(struct view *view, struct row *selected)
{
    if (view->top->level || view->layout.kind == VIEW_TREE)
        return view->top;
    while (selected->level > 1)
        selected = selected->parent;
    return selected;
}

static double exclusive_cost(const struct view *view, const struct row *row)
{
    return fabs(row->values[column_index(
        column_metric(study_cost_column(view->study, view->order.metric)), EXCLUSIVE)]);
}

/* Adds the boxes of a box's children. The child `on_selected_path`, which may be NULL, gets at
 * least one column. */
static void lay_out_children(flame *boxes, struct view *view, struct flame_box parent,
                             const struct row *on_selected_path)
{
    struct rows children = row_children(view, parent.row);
    double sum = 0;
    for (uint32_t i = 0; i < children.count; i++)
        sum += row_cost(view, children.at[i]);
    /* If the roots' inclusive costs overlap, the roots are drawn by their exclusive costs, which
     * add up to the total. */
    bool by_exclusive = view->study->runs[THIS_RUN].roots_overlap && !parent.row->level &&
                        sum > 1.001 * row_cost(view, parent.row);
    double full_cost =
        by_exclusive ? row_cost(view, parent.row) : fmax(sum, row_cost(view, parent.row));
    double start = parent.exact_start;
    int next_column = parent.start;
    for (uint32_t i = 0; i < children.count; i++) {
        double cost =
            by_exclusive ? exclusive_cost(view, children.at[i]) : row_cost(view, children.at[i]);
        double width = full_cost > 0 ? parent.exact_width * (cost / full_cost) : 0;
        width = isfinite(width) ? width : 0;
        struct flame_box box = {children.at[i], next_column,
                                (int)fmin(round(start + width), parent.end), start, width};
        start += width;
        box.start = (int)fmax(next_column, fmin(round(box.exact_start), parent.end));
        if (box.row == on_selected_path && box.end <= box.start) {
            box.start = box.start < parent.end ? box.start : parent.end - 1;
            box.end = box.start + 1;
        } else if (box.end <= box.start || (width < 0.5 && box.row != on_selected_path)) {
            continue;
        }
        array_push(boxes, box);
        next_column = box.end;
    }
}

flame flame_lay_out(struct view *view, struct row *selected, int width, uint32_t deepest_level)
{
    flame boxes = {0};
    array_push(&boxes, (struct flame_box){flame_base(view, selected), 0, width, 0, width});
    const struct row **path = allocate(selected->level + 1, sizeof *path);
    for (const struct row *row = selected; row; row = row->parent)
        path[row->level] = row;
    for (size_t next = 0; next < boxes.count; next++) {
        struct flame_box box = boxes.items[next];
        uint32_t level = box.row->level;
        if (level < deepest_level)
            lay_out_children(&boxes, view, box, level < selected->level ? path[level + 1] : NULL);
    }
    free(path);
    return boxes;
}

struct row *flame_neighbour(const flame *boxes, const struct row *row, bool to_the_right)
{
    for (size_t at = 0; at < boxes->count; at++) {
        size_t beside = to_the_right ? at + 1 : at - 1;
        if (boxes->items[at].row == row && beside < boxes->count &&
            boxes->items[beside].row->level == row->level)
            return boxes->items[beside].row;
    }
    return NULL;
}

struct row *flame_widest_child(struct view *view, struct row *row)
{
    struct rows children = row_children(view, row);
    struct row *widest = NULL;
    for (uint32_t i = 0; i < children.count; i++)
        if (!widest || row_cost(view, children.at[i]) > row_cost(view, widest))
            widest = children.at[i];
    return widest;
}

double flame_change(const struct view *view, const struct row *row)
{
    uint32_t column = study_cost_column(view->study, view->order.metric);
    uint32_t metric =
        column == NO_ID ? NO_ID : study_find_change(view->study, column_metric(column));
    if (metric == NO_ID ||
        change_is_noise(view->study, row->values, column_index(metric, column_side(column))))
        return 0;
    struct compared_metrics compared = study_compared(view->study, metric);
    double now = row->values[column_index(compared.now, column_side(column))];
    double before = row->values[column_index(compared.before, column_side(column))];
    double change = (now - before) / fmax(fabs(now), fabs(before));
    return isfinite(change) ? change : 0;
}
