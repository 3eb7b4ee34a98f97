#include "ui/header.h"

#include "base/array.h"
#include "base/memory.h"
#include "model/profile.h"
#include "present/series_words.h"
#include "present/shorten.h"
#include "present/wording.h"
#include "study/study.h"
#include "study/threads/lanes.h"
#include "study/threads/selection.h"
#include "ui/live.h"
#include "ui/summary_cache.h"
#include "ui/tabs.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "ui/term/theme.h"
#include "view/view.h"

#include <stdlib.h>

enum { TABS_WIDTH = 51, ONE_TAB_WIDTH = 13, MIN_TITLE_WIDTH = 16, MIN_LINES_FOR_SETTINGS = 9 };

static void draw_tab(struct browser *browser, struct pen *pen, enum action action, const char *name,
                     bool is_current)
{
    int start = pen->x;
    paint_format(pen, is_current ? STYLE_KEY : STYLE_PLAIN, is_current ? "[%s %s]" : " %s %s ",
                 action_key_name(action).text, name);
    browser_add_target(browser, start, pen,
                       (struct click_target){.kind = TARGET_ACTION, .number = action});
}

/* Draws the tabs at the right. Returns the column where they start. */
static int draw_tabs(struct browser *browser)
{
    static const char *const names[TAB_COUNT] = {"Tree", "Callers", "Callees", "Flat", "Overview"};
    bool shows_all_tabs = COLS >= TABS_WIDTH + MIN_TITLE_WIDTH;
    int start = clamp(COLS - (shows_all_tabs ? TABS_WIDTH : ONE_TAB_WIDTH), 0, COLS);
    struct pen pen = {0, start, COLS};
    for (uint32_t at = 0; at < TAB_COUNT; at++) {
        uint32_t tab = (TAB_OVERVIEW + at) % TAB_COUNT; /* the overview is drawn first */
        bool is_current = tab == (in_overview(browser) ? TAB_OVERVIEW : browser->tab);
        if (is_current || shows_all_tabs)
            draw_tab(browser, &pen, tab_actions[tab], names[tab], is_current);
    }
    return start;
}

/* Returns a new string that counts a series' runs, or else the ranks and threads. It tells workers
 * from helpers only once the summary has counted them. */
static char *describe_threads(const struct browser *browser)
{
    if (browser->request.study.series)
        return format_text("  %zu runs", browser->session->series.runs.count);
    const struct summary *summary = summary_cache_get(browser);
    if (summary && summary->helpers &&
        selection_is_all(browser->summary_cache.request.study.selection))
        return format_text("  %u worker%s, %u helper%s", summary->workers,
                           summary->workers > 1 ? "s" : "", summary->helpers,
                           summary->helpers > 1 ? "s" : "");
    return format_text("%s%s", *browser->threads_text ? "  " : "", browser->threads_text);
}

static void draw_setting(struct pen *pen, const char *name, const char *value)
{
    paint_format(pen, STYLE_WARNING, " %s ", name);
    paint_format(pen, STYLE_PLAIN, "%s ", value);
}

static void draw_path(struct pen *pen, const char *name, const char *path)
{
    char *shortened =
        shorten_name(path, "", COLS / 2 - paint_width(name) - 3, theme_glyphs()->ellipsis);
    draw_setting(pen, name, shortened);
    free(shortened);
}

/* Returns whether there were any settings to draw. */
static bool draw_settings(struct browser *browser, struct pen *pen)
{
    const struct request *request = &browser->request;
    const struct view *view = current_tab(browser)->view;

    if (live_state(browser))
        paint_format(pen, STYLE_WARNING, " %s ", live_state(browser));
    /* A selection of just the workers is not shown in the overview, whose text mentions the
     * helpers, nor if it leaves no thread out. */
    bool is_implied = selection_is_of_workers(request->study.selection) &&
                      !request->study.selection.ranks &&
                      (in_overview(browser) || !view->study->runs[THIS_RUN].selected.count);
    if (!selection_is_all(request->study.selection) && !is_implied) {
        char *selection = wording_of_selection(view->study);
        draw_setting(pen, "only", selection);
        free(selection);
    }
    if (live_shows_recent(browser)) {
        paint_format(pen, STYLE_WARNING, " last %d s ", RECENT_SECONDS);
    } else if (request->study.time.range) {
        char *range = wording_of_range(view->study->interval->range);
        draw_setting(pen, "time", range);
        free(range);
    }
    if (request->study.series) {
        char *title = series_title(request->study.series);
        draw_setting(pen, "series", title);
        free(title);
    } else if (study_compares(view->study)) {
        draw_path(pen, "this run", view->study->runs[THIS_RUN].loaded->path);
        draw_path(pen, "baseline", view->study->runs[BASELINE].loaded->path);
    }
    array_each (pattern, &request->study.reduction.hide)
        draw_setting(pen, "hiding", *pattern);
    array_each (pattern, &request->study.reduction.collapse)
        draw_setting(pen, "collapsing", *pattern);
    if (request->study.reduction.own_code)
        draw_setting(pen, "own code",
                     *request->study.reduction.own_code ? request->study.reduction.own_code
                                                        : "only");
    if (request->study.per != PER_WORKER)
        draw_setting(pen, "per", per_names[request->study.per]);
    if (request->filter)
        draw_setting(pen, "filter", request->filter);
    if (view->focus)
        draw_setting(pen, "focus", request->focus);
    if (view->top->level) {
        char *name = wording_of_row(view, view->top, pen_room(pen) - 7, theme_glyphs()->ellipsis);
        draw_setting(pen, "zoom", name);
        free(name);
    }
    return pen->x > 0;
}

int header_draw(struct browser *browser)
{
    const struct profile *profile = browser->session->profile;
    struct pen pen = {0, 1, draw_tabs(browser) - 1};
    char *threads = describe_threads(browser);
    struct pen title = {0, 1, clamp(pen.end - paint_width(threads), pen.end / 2, pen.end)};
    paint(&title, STYLE_TITLE, profile->title);
    pen.x = title.x;
    if (paint_width(profile->format) + 2 + paint_width(threads) <= pen_room(&pen))
        paint_format(&pen, STYLE_PLAIN, "  %s", profile->format);
    paint(&pen, STYLE_PLAIN, threads);
    free(threads);

    pen = pen_on_line(1);
    return 1 + (LINES >= MIN_LINES_FOR_SETTINGS && draw_settings(browser, &pen));
}
