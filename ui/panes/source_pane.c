#include "ui/panes/source_pane.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "model/code.h"
#include "model/values.h"
#include "present/finding_words.h"
#include "present/number.h"
#include "study/study.h"
#include "ui/browser.h"
#include "ui/overview.h"
#include "ui/pane.h"
#include "ui/panes/source_lines.h"
#include "ui/row_paint.h"
#include "ui/summary_cache.h"
#include "ui/tabs.h"
#include "ui/term/editor.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "ui/term/scroll.h"
#include "ui/term/theme.h"
#include "view/ranking.h"
#include "view/source.h"
#include "view/view.h"

#include <stdlib.h>

struct position {
    const char *file;
    uint32_t line;
};

struct source_pane {
    struct browser *browser;
    struct source file;
    const struct row *row;     /* the row whose source is shown */
    uint32_t site_number;      /* the call site that is shown, from 1; 0 for the definition */
    struct row sites;          /* its children are the call sites of `row` */
    struct position suggested; /* the line that the overview asks for; `line` is 0 if none */
    struct source_window window;
};

/* If the selected row merges several call sites, returns one row for each site. */
static struct rows merged_sites(const struct source_pane *pane)
{
    return row_known_children(&pane->sites);
}

static uint32_t count_sites(const struct source_pane *pane, const struct view *view)
{
    uint32_t merged = merged_sites(pane).count;
    return merged ? merged : row_facts(view, pane->row).site_line != 0;
}

static struct position position_shown(const struct source_pane *pane, const struct view *view)
{
    uint32_t site_number = pane->site_number;
    struct rows sites = merged_sites(pane);
    struct row_facts facts =
        row_facts(view, site_number && sites.count ? sites.at[site_number - 1] : pane->row);
    return site_number            ? (struct position){facts.site_file, facts.site_line}
           : pane->suggested.line ? pane->suggested
                                  : (struct position){facts.file, facts.line};
}

/* Returns the line that the selected finding names, or else a library routine's costliest call. The
 * line is 0 if there is neither. */
static struct position overview_position(struct browser *browser)
{
    const struct finding *finding = overview_followed_finding(browser);
    struct finding_words words =
        finding ? finding_words(summary_cache_get(browser), finding) : (struct finding_words){0};
    if (words.file && words.line)
        return (struct position){words.file, words.line};
    const struct tab *tab = current_tab(browser);
    const struct row_context *context = &browser->overview.context;
    if (!in_overview(browser) || context->row != tab->cursor || !context->in_tree ||
        source_is_file_name(row_facts(tab->view, tab->cursor).file))
        return (struct position){0};
    struct row_facts call = row_facts(browser->tabs[VIEW_TREE].view, context->in_tree);
    return (struct position){call.site_file,
                             source_is_file_name(call.site_file) ? call.site_line : 0};
}

/* Returns the column that the margin shows. It is inclusive if a call site is shown. Otherwise it
 * is inclusive or exclusive like the cost of the selected row. */
static uint32_t cost_column(const struct source_pane *pane)
{
    struct browser *browser = pane->browser;
    const struct view *view = current_tab(browser)->view;
    uint32_t column = study_cost_column(view->study, view->order.metric);
    bool is_call =
        pane->site_number || (pane->suggested.line && !overview_followed_finding(browser));
    return column == NO_ID
               ? NO_ID
               : column_index(column_metric(column),
                              is_call ? INCLUSIVE : row_paint_side(browser, column_side(column)));
}

/* Opens the file of the position that is shown, and selects the line to start at. */
static void load_position(struct source_pane *pane, const struct view *view)
{
    struct position position = position_shown(pane, view);
    struct source *file = &pane->file;
    if (!texts_equal(file->recorded_path, position.file)) {
        source_close(file);
        if (source_is_file_name(position.file))
            source_open(file, current_study(pane->browser), position.file,
                        &pane->browser->session->options->sources);
    }
    /* A reload must not move the line while the user is reading here. */
    if (pane->browser->live.was_reloaded && pane->browser->focus == FOCUS_SIDE)
        return;
    struct row_facts facts = row_facts(view, pane->row);
    bool starts_at_hottest = !pane->site_number && !pane->suggested.line &&
                             (kind_is_frame(facts.kind) || !position.line);
    uint32_t hottest = 0;
    if (starts_at_hottest && file->recorded_path && cost_column(pane) != NO_ID)
        source_hottest_line(file, cost_column(pane), kind_is_frame(facts.kind) ? facts.name : NULL,
                            &hottest);
    pane->window =
        (struct source_window){hottest ? hottest : position.line, .scrolls_to_line = true};
}

/* Loads the source again if the selected row or the suggested line has changed. Returns false if no
 * row is selected. */
static bool follow_cursor(struct source_pane *pane)
{
    struct tab *tab = current_tab(pane->browser);
    if (!tab->cursor)
        return false;
    struct position suggested = overview_position(pane->browser);
    if (tab->cursor == pane->row && suggested.line == pane->suggested.line)
        return true;
    row_free_children(&pane->sites);
    pane->row = tab->cursor;
    pane->suggested = suggested;
    row_split_by_site(tab->view, tab->cursor, &pane->sites);
    /* Start at the call site in the callers view, and for a procedure without a source file, such
     * as a library routine. */
    bool wants_site = tab->view->layout.kind == VIEW_CALLERS ||
                      !source_is_file_name(row_facts(tab->view, tab->cursor).file);
    if (!pane->browser->live.was_reloaded || pane->site_number > count_sites(pane, tab->view))
        pane->site_number = wants_site && count_sites(pane, tab->view);
    if (pane->site_number && !source_is_file_name(position_shown(pane, tab->view).file))
        pane->site_number = 0;
    load_position(pane, tab->view);
    return true;
}

static void draw_sites(const struct source_pane *pane, const struct view *view, struct pen pen)
{
    struct rows sites = merged_sites(pane);
    uint32_t column = study_cost_column(view->study, view->order.metric);
    paint_format(&pen, STYLE_PLAIN, "%u call sites:", sites.count);
    for (uint32_t i = pane->site_number > 2 ? pane->site_number - 2 : 0; i < sites.count; i++) {
        struct row_facts facts = row_facts(view, sites.at[i]);
        pen.x += 2;
        paint_format(&pen, i + 1 == pane->site_number ? STYLE_SELECTED_UNFOCUSED : STYLE_PLAIN,
                     "%s:%u %s", path_basename(facts.site_file), facts.site_line,
                     column == NO_ID ? "" : number_of_cell(view, sites.at[i], column).text);
    }
}

static void draw(void *state, struct area area)
{
    struct source_pane *pane = state;
    if (!follow_cursor(pane)) {
        paint_title_bar(area, "Source");
        return;
    }
    const struct view *view = current_tab(pane->browser)->view;
    const struct source *file = &pane->file;
    uint32_t column = cost_column(pane);
    uint32_t line = pane->window.line;
    if (!file->recorded_path)
        paint_title_bar(area, "Source");
    else
        paint_title_bar(area, "%s%s%.0u%s%s%s%s", path_basename(file->recorded_path),
                        line ? ":" : "", line, pane->site_number ? ", the call" : "",
                        column == NO_ID                    ? ""
                        : column_side(column) == INCLUSIVE ? ", lines with their calls"
                                                           : ", lines' own cost",
                        study_compares(view->study) ? ", and the change" : "",
                        file->text && line > file->lines.count ? " (the file is shorter now)" : "");
    area = area_below(area, 1);
    if (merged_sites(pane).count > 1) {
        draw_sites(pane, view, pen_in(area, 0, 1));
        area = area_below(area, 1);
    }
    source_lines_draw(file, &pane->window, column, area);
}

static void step_by_cost(struct source_pane *pane, bool to_cheaper)
{
    uint32_t column = cost_column(pane);
    ranked_list lines = column == NO_ID ? (ranked_list){0} : source_hot_lines(&pane->file, column);
    if (!lines.count)
        browser_say(pane->browser, "No line of this file has a cost.");
    pane->window.line = ranking_step(&lines, pane->window.line, to_cheaper);
    pane->window.scrolls_to_line = true;
    array_free(&lines);
}

static bool act(void *state, enum action action)
{
    enum { SHIFT_STEP = 8 };
    struct source_pane *pane = state;
    struct source_window *window = &pane->window;
    bool steps_by_cost = action == ACTION_CHEAPER || action == ACTION_COSTLIER;
    if ((!steps_by_cost && !action_follows_focus(action)) || !follow_cursor(pane))
        return false;
    int count = (int)pane->file.lines.count;
    if (steps_by_cost)
        step_by_cost(pane, action == ACTION_CHEAPER);
    else if (action == ACTION_LEFT || action == ACTION_RIGHT)
        window->shift = clamp(window->shift + (action == ACTION_RIGHT ? SHIFT_STEP : -SHIFT_STEP),
                              0, INT16_MAX);
    else if (count && scroll_distance(action, 2))
        window->line =
            (uint32_t)clamp((int)(window->line < (uint32_t)count ? window->line : (uint32_t)count) +
                                scroll_distance(action, window->scroll.height),
                            1, count);
    return true;
}

static void forget_rows(void *state)
{
    struct source_pane *pane = state;
    source_close(&pane->file);
    row_free_children(&pane->sites);
    pane->row = NULL;
    pane->suggested = (struct position){0};
}

static const struct hint hints[] = {{ACTION_CHEAPER, "next by cost"},      {ACTION_CANCEL, "leave"},
                                    {ACTION_NEXT_CALL_SITE, "call sites"}, {ACTION_EDIT, "edit"},
                                    {ACTION_ASSEMBLY, "instructions"},     {0}};
static const struct pane_guide guide = {
    "The source",
    "It opens at the hottest line of the selected row. The margin has each line's cost over all "
    "callers. With a baseline, the change precedes it. Up and Down move through the lines, and "
    "Left and Right scroll sideways.",
    hints};
static const struct pane_methods methods = {draw,        act,  &guide,
                                            forget_rows, free, .can_step_by_cost = true};

static void open_new_pane(struct browser *browser)
{
    struct source_pane pane = {.browser = browser};
    pane_open(browser, &browser->side_pane, &methods, duplicate(&pane, 1, sizeof pane));
}

/* Opens the pane if need be, gives it the focus, and records that the user asked for it. */
static struct source_pane *open_pane(struct browser *browser)
{
    if (!pane_state(browser->side_pane, &methods))
        open_new_pane(browser);
    browser->source.is_automatic = browser->source.was_closed = false;
    browser->focus = FOCUS_SIDE;
    return browser->side_pane->state;
}

void source_toggle(struct browser *browser)
{
    if (!pane_state(browser->side_pane, &methods) || browser->source.is_automatic) {
        open_pane(browser);
        return;
    }
    pane_close(browser, &browser->side_pane);
    browser->source.was_closed = !in_overview(browser);
}

void source_open_automatically(struct browser *browser)
{
    if (!browser->source.is_searched)
        browser->source.is_found =
            source_any_is_found(browser->session->profile, &browser->session->options->sources);
    /* A job that is still running may yet reach code whose source can be found. */
    browser->source.is_searched = browser->source.is_found || !browser->session->profile->may_grow;
    if (browser->source.is_found) {
        open_new_pane(browser);
        browser->source.is_automatic = true;
    }
}

void source_next_call_site(struct browser *browser)
{
    struct source_pane *pane = open_pane(browser);
    if (!follow_cursor(pane))
        return;
    const struct view *view = current_tab(browser)->view;
    if (!count_sites(pane, view))
        browser_say(browser, "The profile knows no call site for this row.");
    pane->site_number = (pane->site_number + 1) % (count_sites(pane, view) + 1);
    load_position(pane, view);
}

void source_edit(struct browser *browser)
{
    struct source_pane hidden_pane = {.browser = browser};
    struct source_pane *shown = pane_state(browser->side_pane, &methods);
    struct source_pane *pane = shown ? shown : &hidden_pane;
    struct error error = {0};
    if (!follow_cursor(pane) || !pane->file.path) {
        open_pane(browser);
        browser_warn(browser, "There is no source file to edit.");
    } else if (!editor_open(pane->file.path, pane->window.line, &error)) {
        browser_warn(browser, "%s", error.text);
    }
    if (!shown || !shown->row) {
        forget_rows(pane);
        return;
    }
    /* Read the edited file again, but stay at the same line. */
    struct source_window window = shown->window;
    source_close(&shown->file);
    load_position(shown, current_tab(browser)->view);
    shown->window = window;
}
