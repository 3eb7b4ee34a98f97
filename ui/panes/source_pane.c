#include "ui/panes/source_pane.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/path.h"
#include "model/code.h"
#include "model/values.h"
#include "present/number.h"
#include "present/shorten.h"
#include "study/study.h"
#include "ui/browser.h"
#include "ui/pane.h"
#include "ui/panes/margin.h"
#include "ui/tabs.h"
#include "ui/term/editor.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "ui/term/scroll.h"
#include "ui/term/theme.h"
#include "view/source.h"
#include "view/view.h"

#include <stdlib.h>
#include <string.h>

enum { SCROLL_LINES = 3 };

struct source_pane {
    struct browser *browser;
    struct source file;
    const struct row *row; /* whose place is shown */
    uint32_t place;        /* 0 is the definition, the rest are call sites */
    struct row sites;      /* holds the row split by them */
    uint32_t line;
    struct scroll scroll;
    bool seeks_line; /* the next drawing scrolls to it */
};

struct position {
    const char *file;
    uint32_t line;
};

/* The calls come with their costs where a row merges several. */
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
    uint32_t place = pane->place;
    struct rows sites = merged_sites(pane);
    struct row_facts facts =
        row_facts(view, place && sites.count ? sites.at[place - 1] : pane->row);
    return place ? (struct position){facts.site_file, facts.site_line}
                 : (struct position){facts.file, facts.line};
}

/* A line's calls count where the rows are sorted by inclusive cost. */
static uint32_t cost_column(const struct view *view)
{
    uint32_t column = study_cost_column(view->study, view->order.metric);
    return column == NO_ID
               ? NO_ID
               : column_of(column_metric(column), view_sort_side(view, column_side(column)));
}

static void show_place(struct source_pane *pane, const struct view *view)
{
    struct position position = position_shown(pane, view);
    struct source *file = &pane->file;
    if (file->recorded != position.file) {
        source_close(file);
        if (source_is_named(position.file))
            source_open(file, current_study(pane->browser), position.file,
                        &pane->browser->session->options->sources);
    }
    if (pane->browser->live.has_new_rows)
        return;
    pane->line = position.line;
    if (!position.line && file->recorded && cost_column(view) != NO_ID) {
        struct row_facts facts = row_facts(view, pane->row);
        source_hottest(file, cost_column(view), kind_is_frame(facts.kind) ? facts.name : NULL,
                       &pane->line);
    }
    pane->seeks_line = true;
}

static bool follow_cursor(struct source_pane *pane)
{
    struct tab *tab = current_tab(pane->browser);
    if (!tab->cursor || tab->cursor == pane->row)
        return tab->cursor != NULL;
    row_forget_children(&pane->sites);
    pane->row = tab->cursor;
    row_split_by_site(tab->view, tab->cursor, &pane->sites);
    /* Of a caller one wants the call; of a library's routine it is all there is. */
    bool wants_site = tab->view->layout.kind == VIEW_CALLERS ||
                      !source_is_named(row_facts(tab->view, tab->cursor).file);
    if (!pane->browser->live.has_new_rows || pane->place > count_sites(pane, tab->view))
        pane->place = wants_site && count_sites(pane, tab->view);
    if (pane->place && !source_is_named(position_shown(pane, tab->view).file))
        pane->place = 0;
    show_place(pane, tab->view);
    return true;
}

static void draw_line(const struct source_pane *pane, uint32_t column, double hottest,
                      uint32_t line, int y)
{
    const struct source *file = &pane->file;
    const struct row *row = column == NO_ID ? NULL : source_row(file, line);
    bool is_current = line == pane->line;
    struct pen pen = margin_draw(y, is_current, file->costs, row,
                                 row ? source_column(row, column) : column, hottest);
    paint_format(&pen, is_current ? STYLE_SELECTED : STYLE_FAINT, "%5u", line);
    pen.x++;
    paint_with_tabs(&pen, is_current ? STYLE_TITLE : STYLE_PLAIN, file->lines.items[line - 1]);
}

static void draw_lines(struct source_pane *pane, uint32_t column, struct area area)
{
    const struct source *file = &pane->file;
    int count = (int)file->lines.count;
    struct scroll *scroll = &pane->scroll;
    if (pane->seeks_line)
        scroll->first = (int)(pane->line < (uint32_t)count ? pane->line : (uint32_t)count) - 1 -
                        area.height / 3;
    pane->seeks_line = false;
    scroll_fit(scroll, count, area.height);
    uint32_t unused;
    double hottest = column == NO_ID ? 0 : source_hottest(file, column, NULL, &unused);
    for (int i = 0; i < area.height && scroll->first + i < count; i++)
        draw_line(pane, column, hottest, (uint32_t)(scroll->first + i + 1), area.top + i);
}

static void draw_failure(const struct source *file, struct area area)
{
    struct pen pen = {area.top, 1, COLS};
    if (!file->recorded || file->path) {
        paint(&pen, STYLE_WARNING,
              file->recorded ? file->error.text : "The profile names no source file for this row.");
        return;
    }
    paint(&pen, STYLE_WARNING,
          "Not found; --source-dir or --source-map=OLD=NEW says where it is. Tried:");
    for (int i = 0; i < (int)file->tried.count && i + 1 < area.height; i++) {
        pen = (struct pen){area.top + 1 + i, 3, COLS};
        if (i + 2 == area.height && i + 1 < (int)file->tried.count)
            paint_format(&pen, STYLE_PLAIN, "and %zu more, down to %s",
                         file->tried.count - (size_t)i, array_last(&file->tried));
        else
            paint(&pen, STYLE_PLAIN, file->tried.items[i]);
    }
}

static void draw_sites(const struct source_pane *pane, const struct view *view, int y)
{
    struct rows sites = merged_sites(pane);
    uint32_t column = study_cost_column(view->study, view->order.metric);
    struct pen pen = {y, 1, COLS};
    paint_format(&pen, STYLE_PLAIN, "%u call sites:", sites.count);
    for (uint32_t i = pane->place > 2 ? pane->place - 2 : 0; i < sites.count; i++) {
        struct row_facts facts = row_facts(view, sites.at[i]);
        pen.x += 2;
        paint_format(&pen, i + 1 == pane->place ? STYLE_SELECTED : STYLE_PLAIN, "%s:%u %s",
                     path_base(facts.site_file), facts.site_line,
                     column == NO_ID ? "" : number_of_cell(view, sites.at[i], column).text);
    }
}

static void draw(void *state, struct area area)
{
    struct source_pane *pane = state;
    if (!follow_cursor(pane))
        return;
    const struct view *view = current_tab(pane->browser)->view;
    const struct source *file = &pane->file;
    uint32_t column = cost_column(view);
    char *name = shorten_name(file->path       ? file->path
                              : file->recorded ? file->recorded
                                               : "Source",
                              "", COLS / 2, theme_glyphs()->ellipsis);
    paint_rule(area.top, "%s%s%.0u%s%s%s", name, pane->line ? ":" : "", pane->line,
               pane->place ? ", the call" : "",
               column == NO_ID                    ? ""
               : column_side(column) == INCLUSIVE ? ", lines with their calls"
                                                  : ", lines' own cost",
               file->text && pane->line > file->lines.count ? " (the file is shorter now)" : "");
    free(name);
    area = (struct area){area.top + 1, area.height - 1};
    if (merged_sites(pane).count > 1) {
        draw_sites(pane, view, area.top++);
        area.height--;
    }
    if (file->text)
        draw_lines(pane, column, area);
    else
        draw_failure(file, area);
}

static bool act(void *state, enum action action)
{
    struct source_pane *pane = state;
    if (!action_is_for_pane(action) || !follow_cursor(pane))
        return false;
    uint32_t column = cost_column(current_tab(pane->browser)->view);

    if (action == ACTION_PANE_DOWN || action == ACTION_PANE_UP) {
        scroll_by(&pane->scroll, action == ACTION_PANE_DOWN ? SCROLL_LINES : -SCROLL_LINES);
        return true;
    }
    uint32_t line = column == NO_ID ? 0
                                    : source_next_hot(&pane->file, column, pane->line,
                                                      action == ACTION_PANE_NEXT);
    if (!line) {
        browser_say(pane->browser, "No line of this file has a cost.");
        return true;
    }
    pane->line = line;
    pane->seeks_line = true;
    return true;
}

static void forget_rows(void *state)
{
    struct source_pane *pane = state;
    source_close(&pane->file);
    row_forget_children(&pane->sites);
    pane->row = NULL;
}

static const struct hint hints[] = {
    {ACTION_PANE_NEXT, "hot line"},
    {ACTION_PANE_DOWN, "down"},
    {ACTION_PANE_UP, "up"},
    {ACTION_SOURCE_PLACE, "call site"},
    {ACTION_EDIT, "edit"},
    {ACTION_SOURCE, "close"},
    {0},
};
static const struct pane_methods methods = {draw, act, hints, forget_rows, .free = free};

static struct source_pane *open_pane(struct browser *browser)
{
    if (!pane_state(browser->side_pane, &methods))
        pane_open(
            browser, &browser->side_pane, &methods,
            duplicate(&(struct source_pane){.browser = browser}, 1, sizeof(struct source_pane)));
    return browser->side_pane->state;
}

void source_toggle(struct browser *browser)
{
    if (pane_state(browser->side_pane, &methods))
        pane_close(browser, &browser->side_pane);
    else
        open_pane(browser);
}

void source_next_place(struct browser *browser)
{
    struct source_pane *pane = open_pane(browser);
    if (!follow_cursor(pane))
        return;
    const struct view *view = current_tab(browser)->view;
    if (!count_sites(pane, view))
        browser_say(browser, "The profile knows no call site for this row.");
    pane->place = (pane->place + 1) % (count_sites(pane, view) + 1);
    show_place(pane, view);
}

void source_edit(struct browser *browser)
{
    struct source_pane unseen = {.browser = browser};
    struct source_pane *shown = pane_state(browser->side_pane, &methods);
    struct source_pane *pane = shown ? shown : &unseen;
    struct error error = {0};
    if (!follow_cursor(pane) || !pane->file.path) {
        open_pane(browser);
        browser_warn(browser, "There is no source file to edit.");
    } else if (!editor_open(pane->file.path, pane->line, &error)) {
        browser_warn(browser, "%s", error.text);
    }
    forget_rows(pane);
}
