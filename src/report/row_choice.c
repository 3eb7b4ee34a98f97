#include "report/row_choice.h"

#include "base/array.h"
#include "base/progress.h"
#include "study/study.h"
#include "view/explore.h"

#include <math.h>

enum {
    /* The default numbers of rows. Neighbours are the callers or callees of one procedure. */
    TEXT_TREE_ROWS = 80,
    TEXT_FLAT_ROWS = 50,
    TEXT_NEIGHBOUR_ROWS = 10,
    UNFOLDED_ROWS = 50000,
};

static void pick_hot_path(struct row_choice *choice)
{
    struct view *view = choice->view;
    choice->rule = PICKED_ROWS;
    for (struct row *row = explore_hot_path(view, view->top); row; row = row->parent)
        row->picked = true;
}

static void pick_costliest(struct row_choice *choice, size_t max_rows, const char *description)
{
    choice->rule = PICKED_ROWS;
    choice->default_limit_text = description;
    explore_pick(choice->view, choice->view->top, max_rows);
}

/* Returns the weight below which a row is left out. It is 0 with a filter, a focus or an unusual
 * sort order, since the user then wants the rows however small they are. */
static double default_min_weight(const struct view *view)
{
    uint32_t metric = view->order.metric;
    bool is_sorted_by_weight =
        metric != NO_ID &&
        view->study->infos.items[view->study->infos.items[metric].base].adds_up &&
        view->order.key != SORT_CALLS && view->order.key != SORT_NAME && !view->order.reverse;
    return is_sorted_by_weight && !view->filter && !view->focus
               ? SMALL_ROW_SHARE * row_weight_bound(view, view->top)
               : 0;
}

static bool is_small(const struct row_choice *choice, const struct row *row)
{
    if (choice->min_weight == 0 || (choice->rule == OPEN_ROWS && row->open))
        return false;
    const struct view *view = choice->view;
    uint32_t sort_column = view_sort_column(view);
    if (fmax(row_weight(view, row), fabs(row->values[sort_column])) >= choice->min_weight)
        return false;
    /* A row with a small change stays if it leads to large changes that cancel each other. */
    ARRAY(const struct row *) pending = {0};
    array_push(&pending, row);
    bool has_large_descendant = false;
    while (pending.count && !has_large_descendant) {
        struct rows below = row_known_children(array_pop(&pending));
        for (uint32_t i = 0; i < below.count; i++) {
            has_large_descendant |=
                below.at[i]->picked && row_weight(view, below.at[i]) >= choice->min_weight;
            if (below.at[i]->picked)
                array_push(&pending, below.at[i]);
        }
    }
    array_free(&pending);
    return !has_large_descendant;
}

struct row_choice row_choice_for(struct view *view, const struct report_options *options)
{
    struct row_choice choice = {view, options->depth, options->limit, .rule = EVERY_ROW};
    enum view_kind kind = view->layout.kind;
    bool is_markdown = options->format == REPORT_MARKDOWN;
    bool is_brief = (options->format == REPORT_TEXT || is_markdown) && options->depth == NO_ID &&
                    options->limit == NO_ID;
    if ((options->width || is_markdown) && is_brief && !options->hot_path)
        choice.min_weight = default_min_weight(view);
    if (options->screen_columns) {
        choice.rule = OPEN_ROWS;
        choice.keeps_rows = true;
    } else if (options->hot_path) {
        pick_hot_path(&choice);
    } else if (kind == VIEW_TREE && is_brief) {
        pick_costliest(&choice, TEXT_TREE_ROWS,
                       !row_weight_is_change(view)             ? "the 80 costliest rows"
                       : study_shows_improvements(view->study) ? "the 80 rows that changed most"
                                                               : "the 80 rows that lose most");
    } else if (kind == VIEW_TREE && options->depth == NO_ID && study_is_unfolded(view->study)) {
        pick_costliest(
            &choice, UNFOLDED_ROWS,
            "the roots, their calls and the 50,000 costliest rows of the unfolded graph");
        choice.whole_levels = 2;
    } else if (kind != VIEW_TREE && options->depth == NO_ID) {
        /* Callers and callees are listed one level deep. A flat row's children are listed only
         * after a zoom to that row. */
        choice.depth = kind != VIEW_FLAT || view->top->level ? 1 : 0;
        if (is_brief) {
            choice.limit = kind == VIEW_FLAT || view->focus || view->top->level
                               ? TEXT_FLAT_ROWS
                               : TEXT_NEIGHBOUR_ROWS;
            choice.default_limit_text = choice.limit == TEXT_FLAT_ROWS
                                            ? "at most 50 rows in a list"
                                            : "at most 10 rows in a list";
        }
    }
    return choice;
}

bool row_choice_includes(const struct row_choice *choice, const struct row *row)
{
    if (row_depth(choice->view, row) > choice->depth || row->position >= choice->limit ||
        is_small(choice, row))
        return false;
    return choice->rule == PICKED_ROWS
               ? row->picked || row_depth(choice->view, row) < choice->whole_levels
               : choice->rule == EVERY_ROW || row->parent->open;
}

/* Returns the first included child at position `from` or later, or NULL. Notes in the choice why
 * the children that it passes over are left out. */
static struct row *next_included_child(struct row_choice *choice, struct row *parent, uint32_t from)
{
    struct view *view = choice->view;
    if (parent->level &&
        (row_depth(view, parent) >= choice->depth || (choice->rule == OPEN_ROWS && !parent->open)))
        return NULL;
    struct rows below = row_children(view, parent);
    for (uint32_t at = from; at < below.count; at++) {
        if (row_choice_includes(choice, below.at[at]))
            return below.at[at];
        *(is_small(choice, below.at[at]) ? &choice->has_omitted_small_rows
                                         : &choice->has_omitted_rows) = true;
    }
    return NULL;
}

void row_choice_walk(struct row_choice *choice, bool (*visit)(void *state, struct row *row),
                     void *state)
{
    struct row *top = choice->view->top;
    struct row *row = top;
    struct progress_meter meter = study_meter(choice->view->study, "writing");
    meter_report(&meter);
    while ((!row->level || visit(state, row)) &&
           meter_step(&meter, study_width(choice->view->study))) {
        struct row *next = next_included_child(choice, row, 0);
        for (; !next; row = row->parent) {
            if (row == top)
                return;
            if (!choice->keeps_rows)
                row_free_children(row);
            next = next_included_child(choice, row->parent, row->position + 1);
        }
        row = next;
    }
}
