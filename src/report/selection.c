#include "report/selection.h"

#include "view/explore.h"

enum {
    TEXT_TREE_ROWS = 80,
    TEXT_FLAT_ROWS = 50,
    TEXT_NEIGHBOURS = 10,
    UNFOLDED_ROWS = 50000,
};

static bool is_unfolded(const struct study *study)
{
    for (size_t run = 0; run < study->run_count; run++)
        if (study->runs[run].profile->shape == SHAPE_GRAPH)
            return true;
    return false;
}

static void pick_hot_path(struct selection *selection)
{
    struct view *view = selection->view;
    selection->rule = PICKED_ROWS;
    for (struct row *row = explore_hot_path(view, view->top, NO_ID); row; row = row->parent)
        row->picked = true;
}

static void pick_costliest(struct selection *selection, size_t most, const char *rule)
{
    selection->rule = PICKED_ROWS;
    selection->default_rule = rule;
    explore_pick(selection->view, selection->view->top, most, 0);
}

struct selection selection_for(struct view *view, const struct report_options *options)
{
    struct selection selection = {view, options->depth, options->limit, .rule = EVERY_ROW};
    enum view_kind kind = view->layout.kind;
    bool is_brief =
        options->format == REPORT_TEXT && options->depth == NO_ID && options->limit == NO_ID;
    if (options->screen_columns) {
        selection.rule = OPEN_ROWS;
        selection.keeps_rows = true;
    } else if (options->hot_path) {
        pick_hot_path(&selection);
    } else if (kind == VIEW_TREE && is_brief) {
        pick_costliest(&selection, TEXT_TREE_ROWS, "the 80 costliest rows");
    } else if (kind == VIEW_TREE && options->depth == NO_ID && is_unfolded(view->study)) {
        pick_costliest(
            &selection, UNFOLDED_ROWS,
            "the roots, their calls and the 50,000 costliest rows of the unfolded graph");
        selection.whole_levels = 2;
    } else if (kind != VIEW_TREE && options->depth == NO_ID) {
        /* A flat row was zoomed to for the sake of what lies in it. */
        selection.depth = kind != VIEW_FLAT || view->top->level;
        if (is_brief) {
            selection.limit = kind == VIEW_FLAT || view->focus || view->top->level
                                  ? TEXT_FLAT_ROWS
                                  : TEXT_NEIGHBOURS;
            selection.default_rule = selection.limit == TEXT_FLAT_ROWS
                                         ? "at most 50 rows in a list"
                                         : "at most 10 rows in a list";
        }
    }
    return selection;
}

bool selection_takes(const struct selection *selection, const struct row *row)
{
    if (row_depth(selection->view, row) > selection->depth || row->position >= selection->limit)
        return false;
    return selection->rule == PICKED_ROWS
               ? row->picked || row_depth(selection->view, row) < selection->whole_levels
               : selection->rule == EVERY_ROW || row->parent->open;
}

static struct row *first_taken(struct selection *selection, struct row *parent, uint32_t from)
{
    struct view *view = selection->view;
    if (parent->level && (row_depth(view, parent) >= selection->depth ||
                          (selection->rule == OPEN_ROWS && !parent->open)))
        return NULL;
    struct rows below = row_children(view, parent);
    for (uint32_t at = from; at < below.count; at++) {
        if (selection_takes(selection, below.at[at]))
            return below.at[at];
        selection->cut = true;
    }
    return NULL;
}

void selection_walk(struct selection *selection, bool (*visit)(void *state, struct row *row),
                    void *state)
{
    struct row *top = selection->view->top;
    struct row *row = top;
    while ((!row->level || visit(state, row)) && !failed(&selection->view->study->trouble)) {
        struct row *next = first_taken(selection, row, 0);
        for (; !next; row = row->parent) {
            if (row == top)
                return;
            if (!selection->keeps_rows)
                row_forget_children(row);
            next = first_taken(selection, row->parent, row->position + 1);
        }
        row = next;
    }
}
