#include "ui/navigate.h"

#include "base/array.h"
#include "model/instructions.h"
#include "model/values.h"
#include "study/reduction.h"
#include "ui/browser.h"
#include "ui/find.h"
#include "ui/pane.h"
#include "ui/table.h"
#include "ui/tabs.h"
#include "ui/term/scroll.h"
#include "view/chain.h"
#include "view/explore.h"
#include "view/own_code.h"
#include "view/row_path.h"
#include "view/search.h"
#include "view/time_rows.h"
#include "view/view.h"
#include "view/walk.h"

#include <stdlib.h>

/* "Open all" leaves rows closed that weigh less than this fraction of the heaviest. */
static const double open_all_min_fraction = 0.01;

void navigate_to(struct browser *browser, struct row *row)
{
    if (!row || !row->level)
        return;
    struct tab *tab = current_tab(browser);
    row_reveal(row);
    /* The table folds a chain of calls with equal cost into one line (chain.h). The flame graph
     * does not, so moving in it must leave those chains folded. */
    if (!browser->main_pane && chain_hides(tab->view, row))
        chain_unfold(tab->view, chain_last(tab->view, row));
    tab->cursor = row;
}

void navigate_by(struct browser *browser, int rows)
{
    struct tab *tab = current_tab(browser);
    for (int remaining = abs(rows); remaining && tab->cursor; remaining--) {
        struct row *row = (rows > 0 ? chain_next : chain_previous)(tab->view, tab->cursor);
        tab->cursor = row ? row : tab->cursor;
    }
}

static void turn_page(struct browser *browser, bool down)
{
    struct tab *tab = current_tab(browser);
    int rows = scroll_distance(ACTION_PAGE_DOWN, browser->table.height);
    for (int remaining = rows; remaining && tab->first_visible; remaining--) {
        struct row *row = (down ? chain_next : chain_previous)(tab->view, tab->first_visible);
        tab->first_visible = row ? row : tab->first_visible;
    }
    navigate_by(browser, down ? rows : -rows);
}

static void show_hot_path(struct browser *browser, struct row *from, struct row *end)
{
    struct tab *tab = current_tab(browser);
    struct row *untrimmed_end = end;
    end = explore_last_heavy_row(tab->view, from, end);
    /* A source line without a line number adds nothing, so stop at its parent. */
    bool is_unnumbered_line =
        end && end != from && row_part(end)->kind == KIND_LINE && !row_part(end)->place.line;
    end = is_unnumbered_line ? end->parent : end;
    navigate_to(browser, end);
    if (!end || !end->level)
        return;
    if (tab->view->layout.kind != VIEW_FLAT && (end == untrimmed_end || is_unnumbered_line))
        end->open |= !is_unnumbered_line || row_children(tab->view, end).count > 1;
    chain_fold_above(tab->view, end);
    tab->first_visible = NULL;
}

/* Opens the hot path, but stops where it leaves the user's code for a library. */
static void start_on_own_code(struct browser *browser)
{
    struct view *view = current_tab(browser)->view;
    struct row *end = explore_hot_path(view, view->top);
    struct row *own = own_code_last_row(view, explore_last_heavy_row(view, view->top, end));
    if (own == explore_last_heavy_row(view, view->top, end)) {
        show_hot_path(browser, view->top, end);
    } else {
        navigate_to(browser, own);
        chain_fold_above(view, own);
    }
}

void navigate_to_start(struct browser *browser)
{
    struct tab *tab = current_tab(browser);
    struct view *view = tab->view;
    if (view->filter && view->layout.kind == VIEW_TREE)
        explore_open(view, view->top, 0);
    if (view->layout.kind == VIEW_TREE)
        start_on_own_code(browser);
    else if (tab->cursor && (view->layout.kind != VIEW_FLAT || view->top->level))
        tab->cursor->open = true;
}

struct bookmark bookmark_here(struct browser *browser)
{
    const struct tab *tab = current_tab(browser);
    const struct request *request = &browser->request;
    return (struct bookmark){browser->tab,
                             request->layout.grouping,
                             row_path_to(tab->view->top),
                             row_path_to(tab->cursor),
                             row_path_to(tab->first_visible),
                             reduction_rules_copy(&request->study.reduction),
                             request->study.selection,
                             request->study.time.range,
                             .from_evidence = {0}};
}

void bookmark_free(struct bookmark *bookmark)
{
    array_free(&bookmark->top);
    array_free(&bookmark->cursor);
    array_free(&bookmark->first_visible);
    reduction_rules_free(&bookmark->reduction);
}

void navigate_zoom(struct browser *browser, struct row *row)
{
    struct tab *tab = current_tab(browser);
    tab->view->top = row;
    tab->first_visible = NULL;
    if (!tab->cursor || !row_is_inside(tab->cursor, row))
        tab->cursor = walk_first(tab->view);
    table_reset_indent(&browser->table);
    finder_forget_rows(&browser->finder);
}

void bookmark_return_in_tab(struct browser *browser, const struct bookmark *bookmark)
{
    struct tab *tab = current_tab(browser);
    navigate_zoom(browser, row_path_follow(tab->view, &bookmark->top));
    struct row *cursor = row_path_follow(tab->view, &bookmark->cursor);
    struct row *first = row_path_follow(tab->view, &bookmark->first_visible);
    if (row_is_inside(cursor, tab->view->top))
        navigate_to(browser, cursor);
    tab->first_visible = first->level && row_is_inside(first, tab->view->top) ? first : NULL;
}

static void push_history(struct browser *browser)
{
    array_push(&browser->history, bookmark_here(browser));
}

static void pop_history(struct browser *browser)
{
    bookmark_free(&array_pop(&browser->history));
}

/* Selects a tab so that Backspace returns. If that fails, the history stays as it was. */
static bool jump_to_tab(struct browser *browser, enum view_kind kind)
{
    push_history(browser);
    if (tabs_select(browser, kind))
        return true;
    pop_history(browser);
    return false;
}

bool navigate_apply(struct browser *browser, struct request change)
{
    push_history(browser);
    if (tabs_apply(browser, change))
        return true;
    pop_history(browser);
    return false;
}

struct row *navigate_to_context(struct browser *browser, uint32_t slot)
{
    if (!jump_to_tab(browser, VIEW_TREE))
        return NULL;
    struct tab *tab = current_tab(browser);
    struct row *row = time_rows_find(tab->view, slot);
    if (row->level && !row_is_inside(row, tab->view->top))
        navigate_zoom(browser, &tab->view->root);
    navigate_to(browser, row);
    tab->first_visible = NULL;
    return row;
}

static void set_order(struct browser *browser, const char *metric, enum view_kind kind,
                      enum sort_key sort, bool reverse)
{
    browser->request.metric = metric;
    browser->tabs[kind].sort = sort;
    browser->tabs[kind].reverse = reverse;
}

bool navigate_to_evidence(struct browser *browser, struct request change, enum view_kind kind,
                          enum sort_key sort)
{
    const struct request *now = &browser->request;
    struct earlier_settings saved = {
        true,           now->metric, now->study.imbalance,     now->filter,
        now->study.per, kind,        browser->tabs[kind].sort, browser->tabs[kind].reverse};
    if (!navigate_apply(browser, change))
        return false;
    array_last(&browser->history).from_evidence = saved;
    panes_close(browser);
    set_order(browser, change.metric, kind, sort, false);
    return tabs_select(browser, kind);
}

static void go_back(struct browser *browser)
{
    struct view *view = current_tab(browser)->view;
    if (!browser->history.count) {
        if (view->top->level)
            navigate_zoom(browser, &view->root);
        else
            browser_say(browser, "There is nothing to go back to.");
        return;
    }
    struct bookmark bookmark = array_last(&browser->history);
    struct request change = tabs_copy_request(browser);
    reduction_rules_free(&change.study.reduction);
    change.study.reduction = reduction_rules_copy(&bookmark.reduction);
    change.study.selection = bookmark.selection;
    change.study.time.range = bookmark.range;
    change.layout.grouping = bookmark.grouping;
    struct earlier_settings saved = bookmark.from_evidence;
    if (saved.is_set) {
        change.metric = saved.metric;
        change.study.imbalance = saved.imbalance;
        change.study.per = saved.per;
        change.filter = saved.filter;
    }
    if (!tabs_apply(browser, change))
        return;
    if (bookmark.tab != browser->tab)
        navigate_zoom(browser, &current_tab(browser)->view->root);
    if (saved.is_set)
        set_order(browser, saved.metric, saved.kind, saved.sort, saved.reverse);
    if (bookmark.tab == TAB_OVERVIEW && !in_overview(browser))
        panes_close(browser);
    if (!tabs_select(browser, bookmark.tab))
        return;
    bookmark_return_in_tab(browser, &bookmark);
    pop_history(browser);
}

static bool is_same_procedure(const struct row *a, const struct row *b)
{
    return a && row_run(a) == row_run(b) && row_part(a)->procedure == row_part(b)->procedure;
}

/* Switches to a view, and moves its cursor to the procedure that was selected. Returns that row, or
 * NULL if the cursor did not follow. `is_for_zoom` asks for the procedure's costliest row, even if
 * the cursor is on another of its rows. */
static struct row *switch_view(struct browser *browser, enum view_kind kind, bool is_for_zoom)
{
    const struct row *old = current_tab(browser)->cursor;
    bool is_jump = is_for_zoom || in_overview(browser);
    if (is_jump ? !jump_to_tab(browser, kind) : !tabs_select(browser, kind))
        return NULL;
    struct tab *tab = current_tab(browser);
    if (view_why_no_calls(tab->view))
        browser_warn(browser, "Note: %s", view_why_no_calls(tab->view));
    /* Until the user has chosen a row, the flat view and a tree sorted by change keep their own
     * starting row, and do not follow the old cursor. */
    bool has_own_start =
        kind == VIEW_FLAT || (kind == VIEW_TREE && row_weight_is_change(tab->view));
    if (!old || row_part(old)->procedure == NO_PROCEDURE ||
        (has_own_start && !browser->has_chosen_row))
        return NULL;
    if (!is_for_zoom && is_same_procedure(tab->cursor, old))
        return tab->cursor;
    struct row *row = explore_same_procedure(tab->view, old);
    if (!row)
        return NULL;
    if (!row_is_inside(row, tab->view->top))
        navigate_zoom(browser, &tab->view->root);
    bool parent_was_closed = !row->parent->open;
    /* If the user has not seen this tab yet, close the rows that it opened by itself, since they
     * would only be in the way. */
    if (parent_was_closed && !tab->was_seen && row->level > 1)
        row_close_all(tab->view->top);
    navigate_to(browser, row);
    if (parent_was_closed)
        chain_fold_above(tab->view, row);
    row->open |= kind == VIEW_CALLERS || kind == VIEW_CALLEES;
    tab->first_visible = NULL;
    return row;
}

static void show_callers_or_callees(struct browser *browser, enum view_kind kind)
{
    const struct part *part = row_part(current_tab(browser)->cursor);
    if (part->procedure == NO_PROCEDURE || part->kind == KIND_CYCLE) {
        browser_say(browser, "This row is not one procedure: open it, and choose one.");
        return;
    }
    struct row *row = switch_view(browser, kind, true);
    if (!row)
        return;
    navigate_zoom(browser, row);
    if (!row_children(current_tab(browser)->view, row).count && !browser->message)
        browser_say(browser, kind == VIEW_CALLERS
                                 ? "The profile knows no caller of this procedure."
                                 : "The profile knows nothing that this procedure calls.");
}

static enum grouping next_grouping(const struct browser *browser)
{
    enum grouping next = (browser->request.layout.grouping + 1) % GROUPING_COUNT;
    bool lacks_instructions =
        next == BY_INSTRUCTION && !browser->session->profile->instructions->all.count;
    return lacks_instructions ? BY_OWNER : next;
}

static void regroup(struct browser *browser, enum grouping grouping)
{
    struct request change = tabs_copy_request(browser);
    change.layout.grouping = grouping;
    bool is_applied =
        in_overview(browser) ? navigate_apply(browser, change) : tabs_apply(browser, change);
    if (!is_applied || !tabs_select(browser, VIEW_FLAT))
        return;
    const char *why = view_why_no_instructions(current_tab(browser)->view);
    if (why)
        browser_warn(browser, "Note: %s", why);
}

static void close_all(struct browser *browser)
{
    struct tab *tab = current_tab(browser);
    for (struct row *above; (above = walk_parent(tab->view, tab->cursor));)
        tab->cursor = above;
    row_close_all(tab->view->top);
    table_reset_indent(&browser->table);
}

static void open_row(struct tab *tab)
{
    tab->cursor = chain_open(tab->view, tab->cursor);
}

static bool act_on_row(struct browser *browser, struct tab *tab, enum action action)
{
    struct view *view = tab->view;
    struct row *row = tab->cursor =
        browser->main_pane ? tab->cursor : chain_last(view, tab->cursor);
    bool is_open = row->open && row_can_open(view, row);
    switch (action) {
    case ACTION_UP:
    case ACTION_DOWN:
        navigate_by(browser, action == ACTION_DOWN ? 1 : -1);
        break;
    case ACTION_PAGE_UP:
    case ACTION_PAGE_DOWN:
        turn_page(browser, action == ACTION_PAGE_DOWN);
        break;
    case ACTION_FIRST:
    case ACTION_LAST:
        tab->cursor = (action == ACTION_FIRST ? walk_first : walk_last)(view);
        break;
    case ACTION_LEFT:
        row->open = false;
        navigate_to(browser, is_open ? NULL : chain_parent(view, row));
        break;
    case ACTION_RIGHT:
        if (is_open)
            navigate_by(browser, row_children(view, row).count > 0);
        else
            open_row(tab);
        break;
    case ACTION_ENTER:
    case ACTION_TOGGLE:
        if (chain_unfold(view, row))
            tab->first_visible = NULL;
        else if (row->open)
            row->open = false;
        else
            open_row(tab);
        break;
    case ACTION_OPEN_ALL:
        explore_open(view, row, open_all_min_fraction);
        break;
    case ACTION_CLOSE_ALL:
        close_all(browser);
        break;
    case ACTION_HOT_PATH:
        row->open = true;
        show_hot_path(browser, row, explore_hot_path(view, row));
        break;
    case ACTION_CALLERS:
    case ACTION_CALLEES:
        show_callers_or_callees(browser, action == ACTION_CALLERS ? VIEW_CALLERS : VIEW_CALLEES);
        break;
    case ACTION_ZOOM:
        if (row != view->top)
            push_history(browser);
        row->open = true;
        navigate_zoom(browser, row);
        break;
    default:
        return false;
    }
    browser->has_chosen_row = true;
    return true;
}

bool navigate_act(struct browser *browser, enum action action)
{
    struct tab *tab = current_tab(browser);
    enum view_kind kind = 0;
    while (kind < VIEW_KIND_COUNT && action != tab_actions[kind])
        kind++;
    if (kind < VIEW_KIND_COUNT)
        switch_view(browser, kind, false);
    else if (action == ACTION_GROUP)
        regroup(browser, next_grouping(browser));
    else if (action >= ACTION_BY_PROCEDURE && action <= ACTION_BY_OWNER)
        regroup(browser, (enum grouping)(action - ACTION_BY_PROCEDURE));
    else if (action == ACTION_BACK)
        go_back(browser);
    else
        return tab->cursor && act_on_row(browser, tab, action);
    return true;
}
