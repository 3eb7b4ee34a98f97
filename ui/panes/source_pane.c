#include "ui/panes/source_pane.h"

#include "base/array.h"
#include "base/path.h"
#include "model/code.h"
#include "model/values.h"
#include "present/number.h"
#include "present/shorten.h"
#include "study/study.h"
#include "ui/browser.h"
#include "ui/tabs.h"
#include "ui/term/editor.h"
#include "ui/term/paint.h"
#include "ui/term/theme.h"
#include "view/source.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TAB_STOP = 8, SCROLL_LINES = 3, COST_WIDTH = 10, SHARE_WIDTH = 7 };

struct position {
    const char *file;
    uint32_t line;
};

/* The calls come with their costs where a row merges several. */
static struct rows merged_sites(const struct browser *browser)
{
    return row_known_children(&browser->source.sites);
}

static uint32_t count_sites(const struct browser *browser, const struct view *view)
{
    uint32_t merged = merged_sites(browser).count;
    return merged ? merged : row_facts(view, browser->source.row).site_line != 0;
}

static struct position position_shown(const struct browser *browser, const struct view *view)
{
    uint32_t place = browser->source.place;
    struct rows sites = merged_sites(browser);
    struct row_facts facts =
        row_facts(view, place && sites.count ? sites.at[place - 1] : browser->source.row);
    return place ? (struct position){facts.site_file, facts.site_line}
                 : (struct position){facts.file, facts.line};
}

/* A line's calls count where the rows are sorted by inclusive cost. */
static uint32_t cost_column(const struct view *view)
{
    uint32_t column = study_cost_column(view->study, view->order.metric);
    uint32_t sorted = view_sort_column(view);
    if (column == NO_ID || sorted == NO_ID || sorted == CALLS_COLUMN)
        return column;
    return column_of(column_metric(column), column_side(sorted));
}

static void show_place(struct browser *browser, const struct view *view)
{
    struct position position = position_shown(browser, view);
    struct source *file = &browser->source.file;
    if (file->recorded != position.file) {
        source_close(file);
        if (source_is_named(position.file))
            source_open(file, current_study(browser), position.file,
                        &browser->session->options->source_maps);
    }
    browser->source.line = position.line;
    if (!position.line && file->recorded && cost_column(view) != NO_ID) {
        struct row_facts facts = row_facts(view, browser->source.row);
        source_hottest(file, cost_column(view), kind_is_frame(facts.kind) ? facts.name : NULL,
                       &browser->source.line);
    }
    browser->source.first = 0;
}

static bool follow_cursor(struct browser *browser)
{
    struct tab *tab = current_tab(browser);
    if (!tab->cursor || tab->cursor == browser->source.row)
        return tab->cursor != NULL;
    row_forget_children(&browser->source.sites);
    browser->source.row = tab->cursor;
    row_split_by_site(tab->view, tab->cursor, &browser->source.sites);
    /* Of a caller one wants the call; of a library's routine it is all there is. */
    bool wants_site = tab->view->layout.kind == VIEW_CALLERS ||
                      !source_is_named(row_facts(tab->view, tab->cursor).file);
    browser->source.place = wants_site && count_sites(browser, tab->view);
    if (browser->source.place && !source_is_named(position_shown(browser, tab->view).file))
        browser->source.place = 0;
    show_place(browser, tab->view);
    return true;
}

static void draw_text(struct pen *pen, enum style style, const char *text)
{
    for (int start = pen->x; *text && pen_room(pen) > 0;) {
        size_t size = strcspn(text, "\t");
        paint_format(pen, style, "%.*s", (int)(size < 4096 ? size : 4096), text);
        text += size + (text[size] == '\t');
        pen->x += TAB_STOP - (pen->x - start) % TAB_STOP;
    }
}

static void draw_line(const struct browser *browser, uint32_t column, double hottest, uint32_t line,
                      int y)
{
    const struct source *file = &browser->source.file;
    const struct row *row = column == NO_ID ? NULL : source_row(file, line);
    struct pen pen = pen_on_line(y);
    bool is_current = line == browser->source.line;
    paint(&pen, STYLE_KEY, is_current ? ">" : " ");
    if (row) {
        column = source_column(row, column);
        double heat = hottest > 0 ? fabs(row->values[column]) / hottest : 0;
        paint_right(&pen, COST_WIDTH - 1, STYLE_PLAIN,
                    number_of_cell(file->costs, row, column).text);
        paint_right(&pen, SHARE_WIDTH, STYLE_PLAIN, percent_of_cell(file->costs, row, column).text);
        pen.x++;
        paint(&pen, theme_heat(heat),
              theme_glyphs()->across[heat > 0 ? (int)ceil(8 * fmin(heat, 1)) : 0]);
    }
    pen.x = COST_WIDTH + SHARE_WIDTH + 2;
    paint_format(&pen, is_current ? STYLE_SELECTED : STYLE_FAINT, "%5u", line);
    pen.x++;
    draw_text(&pen, is_current ? STYLE_TITLE : STYLE_PLAIN, file->lines.items[line - 1]);
}

static void draw_lines(struct browser *browser, uint32_t column, struct area area)
{
    const struct source *file = &browser->source.file;
    int count = (int)file->lines.count;
    int *first = &browser->source.first;
    if (!*first)
        *first =
            (int)(browser->source.line < (uint32_t)count ? browser->source.line : (uint32_t)count) -
            area.height / 3;
    *first = clamp(*first, 1, count - area.height + 1);
    uint32_t unused;
    double hottest = column == NO_ID ? 0 : source_hottest(file, column, NULL, &unused);
    for (int i = 0; i < area.height && *first + i <= count; i++)
        draw_line(browser, column, hottest, (uint32_t)(*first + i), area.top + i);
}

static void draw_failure(const struct source *file, struct area area)
{
    struct pen pen = {area.top, 1, COLS};
    if (!file->recorded || file->path) {
        paint(&pen, STYLE_WARNING,
              file->recorded ? file->error.text : "The profile names no source file for this row.");
        return;
    }
    paint(&pen, STYLE_WARNING, "Not found; --source-map=OLD=NEW says where it is. Tried:");
    for (int i = 0; i < (int)file->tried.count && i + 1 < area.height; i++) {
        pen = (struct pen){area.top + 1 + i, 3, COLS};
        if (i + 2 == area.height && i + 1 < (int)file->tried.count)
            paint_format(&pen, STYLE_PLAIN, "and %zu more, down to %s",
                         file->tried.count - (size_t)i, array_last(&file->tried));
        else
            paint(&pen, STYLE_PLAIN, file->tried.items[i]);
    }
}

static void draw_sites(const struct browser *browser, const struct view *view, int y)
{
    struct rows sites = merged_sites(browser);
    uint32_t column = study_cost_column(view->study, view->order.metric);
    struct pen pen = {y, 1, COLS};
    paint_format(&pen, STYLE_PLAIN, "%u call sites:", sites.count);
    for (uint32_t i = browser->source.place > 2 ? browser->source.place - 2 : 0; i < sites.count;
         i++) {
        struct row_facts facts = row_facts(view, sites.at[i]);
        pen.x += 2;
        paint_format(&pen, i + 1 == browser->source.place ? STYLE_SELECTED : STYLE_PLAIN,
                     "%s:%u %s", path_base(facts.site_file), facts.site_line,
                     column == NO_ID ? "" : number_of_cell(view, sites.at[i], column).text);
    }
}

static void draw(struct browser *browser, struct area area)
{
    if (!follow_cursor(browser))
        return;
    const struct view *view = current_tab(browser)->view;
    const struct source *file = &browser->source.file;
    uint32_t column = cost_column(view);
    char *name = shorten_name(file->path       ? file->path
                              : file->recorded ? file->recorded
                                               : "Source",
                              COLS / 2, theme_glyphs()->ellipsis);
    paint_rule(area.top, "%s%s%.0u%s%s%s", name, browser->source.line ? ":" : "",
               browser->source.line, browser->source.place ? ", the call" : "",
               column == NO_ID                    ? ""
               : column_side(column) == INCLUSIVE ? ", lines with their calls"
                                                  : ", lines' own cost",
               file->text && browser->source.line > file->lines.count ? " (the file is shorter now)"
                                                                      : "");
    free(name);
    area = (struct area){area.top + 1, area.height - 1};
    if (merged_sites(browser).count > 1) {
        draw_sites(browser, view, area.top++);
        area.height--;
    }
    if (file->text)
        draw_lines(browser, column, area);
    else
        draw_failure(file, area);
}

static bool act(struct browser *browser, enum action action)
{
    if (action < ACTION_PANE_DOWN || action > ACTION_PANE_PREVIOUS || !follow_cursor(browser))
        return false;
    uint32_t column = cost_column(current_tab(browser)->view);
    int *first = &browser->source.first;
    if (action == ACTION_PANE_DOWN || action == ACTION_PANE_UP) {
        *first = clamp(*first + (action == ACTION_PANE_DOWN ? SCROLL_LINES : -SCROLL_LINES), 1,
                       INT32_MAX / 2);
        return true;
    }
    uint32_t line = column == NO_ID
                        ? 0
                        : source_next_hot(&browser->source.file, column, browser->source.line,
                                          action == ACTION_PANE_NEXT);
    if (!line) {
        browser_say(browser, "No line of this file has a cost.");
        return true;
    }
    browser->source.line = line;
    *first = 0;
    return true;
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
static const struct pane source_pane = {draw, act, hints};

void source_toggle(struct browser *browser)
{
    browser->side_pane = browser->side_pane == &source_pane ? NULL : &source_pane;
    browser->source.row = NULL;
}

void source_next_place(struct browser *browser)
{
    browser->side_pane = &source_pane;
    if (!follow_cursor(browser))
        return;
    const struct view *view = current_tab(browser)->view;
    if (!count_sites(browser, view))
        browser_say(browser, "The profile knows no call site for this row.");
    browser->source.place = (browser->source.place + 1) % (count_sites(browser, view) + 1);
    show_place(browser, view);
}

void source_edit(struct browser *browser)
{
    struct error error = {0};
    if (!follow_cursor(browser) || !browser->source.file.path) {
        browser->side_pane = &source_pane;
        browser_warn(browser, "There is no source file to edit.");
    } else if (!editor_open(browser->source.file.path, browser->source.line, &error)) {
        browser_warn(browser, "%s", error.text);
    }
    source_close(&browser->source.file);
    browser->source.row = NULL;
}
