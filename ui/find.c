#include "ui/find.h"

#include "base/array.h"
#include "study/derive.h"
#include "study/study.h"
#include "ui/browser.h"
#include "ui/navigate.h"
#include "ui/prompt.h"
#include "ui/tabs.h"
#include "ui/term/paint.h"
#include "view/explore.h"
#include "view/row_path.h"
#include "view/search.h"
#include "view/share.h"
#include "view/view.h"
#include "view/walk.h"

#include <stdlib.h>
#include <string.h>

static const char pattern_advice[] =
    "A regex, or a pasted name; module: or file: in front picks the field.";

void finder_forget_rows(struct finder *finder)
{
    search_free(&finder->search);
}

void finder_free(struct finder *finder)
{
    search_free(&finder->search);
    array_free(&finder->unfiltered.open);
}

void find_end_search(struct browser *browser)
{
    search_free(&browser->finder.search);
    browser->finder.text = NULL;
}

struct search *find_current_search(struct browser *browser)
{
    struct search *search = &browser->finder.search;
    if (!browser->finder.text)
        return NULL;
    if (search->view)
        return search;
    struct error error = {0};
    if (search_start(search, current_tab(browser)->view, browser->finder.text, &error)) {
        browser->finder.share = share_of_matches(search);
        return search;
    }
    find_end_search(browser);
    browser_warn(browser, "%s", error.text);
    return NULL;
}

/* Leaves only these rows and the cursor's ancestors open. That closes the rows that were opened for
 * a half-typed search or for a filter. */
static void restore_open_rows(struct browser *browser, const open_rows *open)
{
    struct tab *tab = current_tab(browser);
    row_close_all(&tab->view->root);
    open_rows_restore(tab->view, open);
    navigate_to(browser, tab->cursor);
}

/* Restores the cursor, the zoom and the open rows to what they were when the prompt opened. */
static void undo_preview(struct browser *browser)
{
    bookmark_return_in_tab(browser, &browser->typing.origin);
    restore_open_rows(browser, &browser->typing.origin_open);
}

static bool start_search(struct browser *browser, const char *text)
{
    find_end_search(browser);
    undo_preview(browser);
    browser->finder.text = *text ? text : NULL;
    struct search *search = find_current_search(browser);
    if (search) {
        navigate_to(browser, search_costliest(search));
        browser->has_chosen_row = true;
    }
    return search || !*text;
}

static void preview_search(struct browser *browser, const char *text)
{
    start_search(browser, text);
}

static void cancel_search(struct browser *browser)
{
    start_search(browser, "");
}

static void step_search(struct browser *browser, bool forward)
{
    struct search *search = find_current_search(browser);
    struct row *cursor = current_tab(browser)->cursor;
    if (search && cursor)
        navigate_to(browser, search_step(search, cursor, forward));
}

bool find_set_filter(struct browser *browser, const char *text)
{
    struct request change = tabs_copy_request(browser);
    change.filter = text && *text ? text : NULL;
    if (!browser->request.filter) {
        array_free(&browser->finder.unfiltered.open);
        browser->finder.unfiltered.open = open_rows_save(current_tab(browser)->view);
        browser->finder.unfiltered.kind = change.layout.kind;
    }
    if (!tabs_apply(browser, change))
        return false;
    if (!change.filter && browser->finder.unfiltered.kind == change.layout.kind)
        restore_open_rows(browser, &browser->finder.unfiltered.open);
    struct view *view = current_tab(browser)->view;
    if (change.filter &&
        (view->layout.kind == VIEW_TREE || view->layout.kind == VIEW_FLAT || view->top->level)) {
        explore_open(view, view->top, 0);
        navigate_to(browser, explore_costliest_match(view, view->top, text, &(struct error){0}));
    }
    return true;
}

static void preview_filter(struct browser *browser, const char *text)
{
    find_set_filter(browser, text);
}

static void cancel_filter(struct browser *browser)
{
    find_set_filter(browser, browser->typing.earlier_text);
    undo_preview(browser);
}

/* Adds the formula as a metric, and sorts by it. A formula without a name is named after its own
 * text. If the formula has a mistake, the prompt stays open with its cursor there. */
static bool accept_derive(struct browser *browser, const char *text)
{
    if (!*text)
        return true;
    const char *definition =
        strchr(text, '=') ? text : browser_intern(browser, "%s=%s", text, text);
    struct expr_error mistake;
    if (!derive_check(current_study(browser), definition, &mistake)) {
        size_t prefix_length = strlen(definition) - strlen(text);
        browser->typing.line.cursor =
            mistake.offset > prefix_length ? mistake.offset - prefix_length : 0;
        browser_warn(browser, "%s", mistake.cause);
        browser->is_message_at_cursor = true;
        return false;
    }
    struct request change = tabs_copy_request(browser);
    array_push(&change.study.derive, definition);
    char *name = derive_parse_name(definition);
    change.metric = browser_intern(browser, "%s", name);
    free(name);
    return tabs_apply(browser, change);
}

static void draw_metric_list(struct browser *browser, int last_y, int max_lines)
{
    const struct study *study = current_study(browser);
    enum { NUMBER_WIDTH = 5, GAP = 2, MAX_ENTRY_WIDTH = 40 };
    int width = 0;
    array_each (metric, &study->listed)
        width = clamp(paint_width(study->metrics.items[*metric].name) + NUMBER_WIDTH + GAP, width,
                      MAX_ENTRY_WIDTH);
    int per_line = clamp(COLS / clamp(width, 1, COLS), 1, COLS);
    int count = (int)study->listed.count;
    int lines = clamp((count + per_line - 1) / per_line, 0, max_lines);
    paint_erase((struct area){last_y - lines + 1, lines, .width = COLS});
    for (int i = 0; i < count && i < lines * per_line; i++) {
        struct pen pen = {last_y - lines + 1 + i % lines, i / lines * width,
                          (i / lines + 1) * width};
        if (i + 1 == lines * per_line && i + 1 < count) {
            paint_format(&pen, STYLE_PLAIN, " %s lists all", action_key_name(ACTION_METRICS).text);
            break;
        }
        paint_format(&pen, STYLE_KEY,
                     study_is_numbered(study, study->listed.items[i]) ? " $%-2d " : "     ", i + 1);
        paint(&pen, STYLE_PLAIN, study->metrics.items[study->listed.items[i]].name);
    }
}

static const struct prompt search_prompt = {"/", start_search, preview_search, cancel_search,
                                            .advice = pattern_advice};
static const struct prompt filter_prompt = {"&", find_set_filter, preview_filter, cancel_filter,
                                            .advice = pattern_advice};

static const struct prompt derive_prompt = {
    "derive: ",
    accept_derive,
    .advice = "NAME = EXPRESSION, with $1 or ${name}, ${calls}, + - * / ^, min, max, sqrt...",
    .draw_list = draw_metric_list,
};

bool find_act(struct browser *browser, enum action action)
{
    const text_list *derived = &browser->request.study.derive;
    if (action == ACTION_SEARCH)
        prompt_open(browser, &search_prompt, browser->finder.text);
    else if (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH)
        step_search(browser, action == ACTION_NEXT_MATCH);
    else if (action == ACTION_FILTER)
        prompt_open(browser, &filter_prompt, browser->request.filter);
    else if (action == ACTION_DERIVE)
        prompt_open(browser, &derive_prompt, derived->count ? array_last(derived) : NULL);
    else
        return false;
    return true;
}
