#include "ui/table.h"

#include "base/memory.h"
#include "match/pattern.h"
#include "model/code.h"
#include "model/values.h"
#include "present/number.h"
#include "present/series_words.h"
#include "present/shorten.h"
#include "study/compare/significance.h"
#include "study/shapes/part.h"
#include "study/study.h"
#include "study/threads/selection.h"
#include "ui/browser.h"
#include "ui/find.h"
#include "ui/table_layout.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "ui/term/theme.h"
#include "view/view.h"
#include "view/walk.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HEADING_LINES = 3, ROOM_FOR_A_NAME = 20 };

/* Related metrics differ at their end, as PAPI_L1_DCM:Mean does, so a long name loses its start. */
static void paint_title(struct pen *pen, int width, const char *title)
{
    const char *ellipsis = paint_width(title) > width ? theme_glyphs()->ellipsis : "";
    while (*title &&
           (paint_width(title) + paint_width(ellipsis) > width || (*title & 0xc0) == 0x80))
        title++;
    char *text = format_text("%s%s", ellipsis, title);
    paint_right(pen, width, STYLE_TITLE, text);
    free(text);
}

static void draw_titles(const struct table_layout *layout, int y)
{
    for (size_t first = 0, end = 0; first < layout->count; first = end) {
        const struct cell_layout *cell = &layout->cells[first];
        while (end < layout->count && strcmp(layout->cells[end].title, cell->title) == 0)
            end++;
        const struct cell_layout *last = &layout->cells[end - 1];
        struct pen pen = {y, cell->start + 1, last->start + last->width};
        if (end - first == 1) {
            int width = pen_room(&pen) - (cell->has_bar ? BAR_WIDTH : 0);
            paint_title(&pen, clamp(paint_width(cell->title), width, pen_room(&pen)), cell->title);
            continue;
        }
        paint(&pen, STYLE_TITLE, cell->title);
        pen.x++;
        paint_fill(&pen, STYLE_FAINT, theme_glyphs()->rule);
    }
}

static void draw_subtitles(struct browser *browser, const struct table_layout *layout, int y)
{
    static const char *const flat_headings[GROUPINGS] = {
        "Procedure", "Line", "File", "Module", "Activity", "Instruction", "Activity, owner"};
    static const char *const headings[VIEW_KINDS] = {"Scope", "Procedure, called by",
                                                     "Procedure, calling"};
    const struct view *view = current_tab(browser)->view;
    const struct glyphs *glyphs = theme_glyphs();
    uint32_t sorted = view_sort_column(view);
    const char *arrow =
        view->order.reverse == (sorted != NO_ID) ? glyphs->ascending : glyphs->descending;

    struct pen pen = {y, 1, layout->name_width};
    paint_format(&pen, sorted == NO_ID ? STYLE_KEY : STYLE_TITLE, "%s%s",
                 sorted == NO_ID ? arrow : "",
                 view->layout.kind == VIEW_FLAT ? flat_headings[view->layout.grouping]
                                                : headings[view->layout.kind]);
    browser_add_target(browser, 0, &pen,
                       (struct click_target){.kind = TARGET_COLUMN, .number = NO_ID});
    pen = (struct pen){y, layout->name_width - 1, COLS};
    paint(&pen, STYLE_KEY, browser->shown.first ? glyphs->more_left : "");
    for (size_t i = 0; i < layout->count; i++) {
        const struct cell_layout *cell = &layout->cells[i];
        char *text = format_text("%s%s", cell->column == sorted ? arrow : "", cell->subtitle);
        pen.x = cell->start + 1;
        paint_right(&pen, cell->width - 1 - (cell->has_bar ? BAR_WIDTH : 0),
                    cell->column == sorted ? STYLE_KEY : STYLE_TITLE, text);
        pen.x = cell->start + cell->width;
        browser_add_target(browser, cell->start, &pen,
                           (struct click_target){.kind = TARGET_COLUMN, .number = cell->column});
        free(text);
    }
    paint(&pen, STYLE_KEY,
          browser->shown.first + layout->count < browser->shown.columns.count ? glyphs->more_right
                                                                              : "");
}

static enum style style_of_change(const struct study *study, uint32_t column, double change)
{
    enum preference preference = study_preference(study, column_metric(column));
    if (preference == NEITHER_IS_BETTER)
        return STYLE_PLAIN;
    return (change > 0) == (preference == MORE_IS_BETTER) ? STYLE_BETTER : STYLE_WORSE;
}

static void draw_sparkline(const struct view *view, const struct row *row, struct pen pen)
{
    int levels[WIDEST_SPARKLINE];
    sparkline_levels(view->study, row, view_sort_side(view, INCLUSIVE), levels);
    for (size_t at = 0; at < sparkline_width(view->study->settings.series); at++)
        paint(&pen, STYLE_COOL, theme_glyphs()->upward[levels[at]]);
}

static void draw_cells(const struct view *view, const struct table_layout *layout,
                       const struct row *row, int y)
{
    for (size_t i = 0; i < layout->count; i++) {
        const struct cell_layout *cell = &layout->cells[i];
        double value = row->values[cell->column];
        bool is_change = study_is_change(view->study, cell->column);
        bool is_noise = change_is_noise(view->study, row->values, cell->column);
        enum style style = is_noise    ? STYLE_FAINT
                           : is_change ? style_of_change(view->study, cell->column, value)
                                       : STYLE_PLAIN;
        struct pen pen = {y, cell->start, COLS};
        paint_right(
            &pen, cell_value_width(cell), style,
            cell->lacks_value
                ? ""
                : number_of_cell_within(view, row, cell->column, cell_value_width(cell) - 1).text);
        if (cell->has_percent)
            paint_right(
                &pen, PERCENT_WIDTH, style,
                is_noise ? NOISE_WORD
                         : percent_of_cell_within(view, row, cell->column, PERCENT_WIDTH - 1).text);
        double fraction = fabs(value / study_percent_base(view->study, cell->column));
        pen.x++;
        if (cell->has_bar)
            paint_bar(&pen, BAR_WIDTH - 1, is_change ? style : theme_heat(fraction), fraction);
    }
    if (layout->spark_width)
        draw_sparkline(
            view, row,
            (struct pen){y, layout->spark_start, layout->spark_start + layout->spark_width - 1});
}

static void draw_name(struct search *search, struct pen *pen, enum style style,
                      const struct row *row, const char *name)
{
    struct extent found = {0, 0};
    if (search && row_matches(search->matchers, row) &&
        (search->matchers->pattern->field != FIELD_NAME ||
         !pattern_find(search->matchers->pattern, name, &found) || found.start >= found.end))
        found = (struct extent){0, strlen(name)};
    int start = pen->x;
    paint(pen, style, name);
    char *before = format_text("%.*s", (int)found.start, name);
    struct pen over = {pen->y, start + paint_width(before), pen->x};
    if (found.end)
        paint_format(&over, STYLE_MATCH, "%.*s", (int)(found.end - found.start),
                     name + found.start);
    free(before);
}

static int widest_indent(const struct table_layout *layout)
{
    return clamp(layout->name_width - ROOM_FOR_A_NAME - 3, clamp(layout->name_width / 4, 0, 8),
                 INT16_MAX);
}

static void draw_row(struct browser *browser, const struct table_layout *layout, struct row *row,
                     int y)
{
    struct tab *tab = current_tab(browser);
    struct view *view = tab->view;
    const struct glyphs *glyphs = theme_glyphs();
    struct row_facts facts = row_facts(view, row);
    bool selected = row == tab->cursor;
    browser_add_target(browser, 0, &(struct pen){y, COLS, COLS},
                       (struct click_target){.kind = TARGET_ROW, .row = row});

    /* Rows too shallow or too deep for the room are marked, and stay at its edge. */
    long indent = ((long)row_depth(view, row) - (long)browser->table.indent.depth) *
                  browser->table.indent.step;
    int most = widest_indent(layout);
    struct pen pen = {y, 0, layout->name_width};
    paint(&pen, selected ? STYLE_KEY : STYLE_FAINT,
          selected        ? ">"
          : indent < 0    ? glyphs->more_left
          : indent > most ? glyphs->more_right
                          : " ");
    int start = pen.x += indent < 0 ? 0 : indent > most ? most : (int)indent;
    enum style style = selected                                                 ? STYLE_SELECTED
                       : kind_is_frame(facts.kind) || kind_is_group(facts.kind) ? STYLE_PLAIN
                                                                                : STYLE_DETAIL;
    paint_format(&pen, selected ? style : STYLE_PLAIN, "%s ",
                 !row_can_open(view, row) ? " "
                 : row->open              ? glyphs->open
                                          : glyphs->closed);
    browser_add_target(browser, start, &pen,
                       (struct click_target){.kind = TARGET_MARKER, .row = row});
    if (facts.site_line && view->layout.kind == VIEW_TREE && pen_room(&pen) > ROOM_FOR_A_NAME / 2)
        paint_format(&pen, selected ? style : STYLE_FAINT, "%u: ", facts.site_line);

    if (facts_have_address_and_text(&facts))
        paint_format(&pen, selected ? style : STYLE_FAINT, "%" PRIx64 ": ", facts.address);

    const char *remark = row_remark(view, row);
    bool must_show = row_is_new_or_gone(view, row);
    struct pen for_name = {y, pen.x, pen.end - (must_show ? paint_width(remark) : 0)};
    char *name = shorten_name(facts.name, facts.file, pen_room(&for_name), glyphs->ellipsis);
    draw_name(find_search(browser), &for_name, style, row, name);
    free(name);
    pen.x = for_name.x;
    if (paint_width(remark) <= pen_room(&pen))
        paint(&pen, selected ? style : STYLE_FAINT, remark);
    if (part_lies_in_procedure(row_part(row)) && row->level == 1 && *facts.procedure &&
        pen_room(&pen) > 8) {
        name = shorten_name(facts.procedure, facts.file, pen_room(&pen) - 4, glyphs->ellipsis);
        paint_format(&pen, selected ? style : STYLE_FAINT, " in %s", name);
        free(name);
    }
    if (selected)
        paint_fill(&pen, style, " ");
    draw_cells(view, layout, row, y);
}

/* By at most this many rows. */
static void step_back(struct view *view, struct row **row, int rows)
{
    for (struct row *earlier; rows > 0 && (earlier = walk_previous(view, *row)); rows--)
        *row = earlier;
}

/* Scrolls by as little as it can; after a jump, the cursor gets rows on both sides. */
static void scroll_to_cursor(struct tab *tab, int height)
{
    struct view *view = tab->view;
    int above = 0;
    struct row *row = tab->cursor;
    while (row && row != tab->first && above++ < height + 3)
        row = walk_previous(view, row);
    if (!row || row != tab->first) {
        bool just_above = false;
        row = tab->cursor;
        for (int i = 0; row && i < 3; i++)
            just_above |= tab->first && (row = walk_next(view, row)) == tab->first;
        /* The way to the cursor matters more than what follows it. */
        above =
            just_above ? 0 : clamp((int)row_depth(view, tab->cursor), height * 2 / 3, height - 3);
    }
    above = clamp(above, 0, height - 1);

    int below = 0;
    for (row = tab->cursor; above + below + 1 < height && (row = walk_next(view, row));)
        below++;
    tab->first = tab->cursor;
    step_back(view, &tab->first, height - 1 - below);
}

/* The indentation shifts only when it must, since that redraws every row. */
static void choose_indent(struct browser *browser, const struct table_layout *layout, int height)
{
    struct tab *tab = current_tab(browser);
    uint32_t shallowest = UINT32_MAX;
    uint32_t deepest = 0;
    struct row *row = tab->first;
    for (int i = 0; row && i < height; i++, row = walk_next(tab->view, row)) {
        uint32_t depth = row_depth(tab->view, row);
        shallowest = depth < shallowest ? depth : shallowest;
        deepest = depth > deepest ? depth : deepest;
    }
    uint32_t room = (uint32_t)widest_indent(layout);
    uint32_t cursor = row_depth(tab->view, tab->cursor);
    uint32_t left = browser->table.indent.depth;
    uint32_t levels = browser->table.indent.step ? room / (uint32_t)browser->table.indent.step : 0;
    bool shows_all = shallowest >= left && deepest <= left + levels;
    bool shows_cursor = cursor >= left && cursor + (cursor < deepest) <= left + levels;
    if (browser->table.indent.step && (shows_all || (shows_cursor && deepest - shallowest > room)))
        return;

    browser->table.indent.step = 2 * (deepest - shallowest) <= room ? 2 : 1;
    levels = room / (uint32_t)browser->table.indent.step;
    if (deepest <= levels)
        left = 0;
    else if (deepest - shallowest <= levels)
        left = shallowest -
               (uint32_t)clamp((int)(levels - (deepest - shallowest)) / 2, 0, (int)shallowest);
    else
        left = (uint32_t)clamp((int)cursor + 1 + (int)levels / 4 - (int)levels, (int)shallowest,
                               (int)(deepest - levels));
    browser->table.indent.depth = left < cursor ? left : cursor;
}

static void draw_why_empty(const struct browser *browser, struct pen *pen)
{
    if (browser->request.filter || browser->request.focus)
        paint(pen, STYLE_WARNING, "No row matches.");
    else if (selection_is_all(browser->request.study.selection))
        paint(pen, STYLE_WARNING, "The profile holds no costs for this view.");
    else
        paint_format(pen, STYLE_WARNING, "This thread has no costs. %s goes back.",
                     key_of(ACTION_BACK).text);
}

void table_draw(struct browser *browser, struct area area)
{
    struct tab *tab = current_tab(browser);
    struct table_layout layout = table_lay_out(browser);
    if (area.height > HEADING_LINES + 1) {
        draw_titles(&layout, area.top);
        draw_subtitles(browser, &layout, area.top + 1);
        paint(&(struct pen){area.top + 2, 1, layout.name_width}, STYLE_PLAIN, "Total");
        draw_cells(tab->view, &layout, &tab->view->root, area.top + 2);
        area = (struct area){area.top + HEADING_LINES, area.height - HEADING_LINES};
    }
    browser->table.height = area.height;
    if (!tab->cursor)
        draw_why_empty(browser, &(struct pen){area.top, 1, COLS});
    if (!tab->cursor || area.height < 1)
        return;
    scroll_to_cursor(tab, area.height);
    choose_indent(browser, &layout, area.height);
    struct row *row = tab->first;
    for (int i = 0; row && i < area.height; i++, row = walk_next(tab->view, row))
        draw_row(browser, &layout, row, area.top + i);
}

void table_start_afresh(struct table_state *table)
{
    table->indent.step = 0;
}
