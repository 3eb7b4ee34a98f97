#include "report/row_choice.h"

#include "base/error.h"
#include "study/study.h"
#include "view/explore.h"

enum {
    TEXT_TREE_ROWS = 80,
    TEXT_FLAT_ROWS = 50,
    TEXT_NEIGHBOURS = 10,
    UNFOLDED_ROWS = 50000,
};

static void pick_hot_path(struct row_choice *choice)
{
    struct view *view = choice->view;
    choice->rule = PICKED_ROWS;
    for (struct row *row = explore_hot_path(view, view->top, NO_ID); row; row = row->parent)
        row->picked = true;
}

static void pick_costliest(struct row_choice *choice, size_t most, const char *rule)
{
    choice->rule = PICKED_ROWS;
    choice->default_rule = rule;
    explore_pick(choice->view, choice->view->top, most, 0);
}

struct row_choice row_choice_for(struct view *view, const struct report_options *options)
{
    struct row_choice choice = {view, options->depth, options->limit, .rule = EVERY_ROW};
    enum view_kind kind = view->layout.kind;
    bool is_brief =
        options->format == REPORT_TEXT && options->depth == NO_ID && options->limit == NO_ID;
    if (options->screen_columns) {
        choice.rule = OPEN_ROWS;
        choice.keeps_rows = true;
    } else if (options->hot_path) {
        pick_hot_path(&choice);
    } else if (kind == VIEW_TREE && is_brief) {
        pick_costliest(&choice, TEXT_TREE_ROWS, "the 80 costliest rows");
    } else if (kind == VIEW_TREE && options->depth == NO_ID && study_is_unfolded(view->study)) {
        pick_costliest(
            &choice, UNFOLDED_ROWS,
            "the roots, their calls and the 50,000 costliest rows of the unfolded graph");
        choice.whole_levels = 2;
    } else if (kind != VIEW_TREE && options->depth == NO_ID) {
        /* A flat row was zoomed to for the sake of what lies in it. */
        choice.depth = kind != VIEW_FLAT || view->top->level;
        if (is_brief) {
            choice.limit = kind == VIEW_FLAT || view->focus || view->top->level ? TEXT_FLAT_ROWS
                                                                                : TEXT_NEIGHBOURS;
            choice.default_rule = choice.limit == TEXT_FLAT_ROWS ? "at most 50 rows in a list"
                                                                 : "at most 10 rows in a list";
        }
    }
    return choice;
}

bool row_choice_takes(const struct row_choice *choice, const struct row *row)
{
    if (row_depth(choice->view, row) > choice->depth || row->position >= choice->limit)
        return false;
    return choice->rule == PICKED_ROWS
               ? row->picked || row_depth(choice->view, row) < choice->whole_levels
               : choice->rule == EVERY_ROW || row->parent->open;
}

static struct row *first_taken(struct row_choice *choice, struct row *parent, uint32_t from)
{
    struct view *view = choice->view;
    if (parent->level &&
        (row_depth(view, parent) >= choice->depth || (choice->rule == OPEN_ROWS && !parent->open)))
        return NULL;
    struct rows below = row_children(view, parent);
    for (uint32_t at = from; at < below.count; at++) {
        if (row_choice_takes(choice, below.at[at]))
            return below.at[at];
        choice->cut = true;
    }
    return NULL;
}

void row_choice_walk(struct row_choice *choice, bool (*visit)(void *state, struct row *row),
                     void *state)
{
    struct row *top = choice->view->top;
    struct row *row = top;
    while ((!row->level || visit(state, row)) && !failed(&choice->view->study->trouble)) {
        struct row *next = first_taken(choice, row, 0);
        for (; !next; row = row->parent) {
            if (row == top)
                return;
            if (!choice->keeps_rows)
                row_forget_children(row);
            next = first_taken(choice, row->parent, row->position + 1);
        }
        row = next;
    }
}
