#include "ui/table.h"

#include "base/array.h"
#include "model/code.h"
#include "present/call_path.h"
#include "present/number.h"
#include "present/series_words.h"
#include "present/shorten.h"
#include "study/shapes/part.h"
#include "study/study.h"
#include "ui/browser.h"
#include "ui/row_paint.h"
#include "ui/table_heading.h"
#include "ui/table_layout.h"
#include "ui/table_window.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "ui/term/theme.h"
#include "view/chain.h"
#include "view/view.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { HEADING_LINES = 3, MIN_NAME_WIDTH = 20 };

/* The state of one drawing of the table. */
struct table {
    struct browser *browser;
    struct view *view;
    struct table_layout layout;
    struct area rows;
    int max_indent;
};

static void draw_sparkline(const struct view *view, const struct row *row, struct pen pen)
{
    int levels[MAX_SPARKLINE_WIDTH];
    sparkline_levels(view->study, row, view_sort_side(view, INCLUSIVE), levels);
    for (size_t at = 0; at < sparkline_width(view->study->settings.series); at++)
        paint(&pen, STYLE_COOL,
              theme_glyphs()->vertical_fill[clamp(levels[at], 0, SPARK_LEVELS - 1)]);
}

static void draw_cells(const struct table *table, const struct row *row, int y)
{
    const struct view *view = table->view;
    const struct table_layout *layout = &table->layout;
    for (size_t i = 0; i < layout->count; i++) {
        const struct cell_layout *cell = &layout->cells[i];
        struct pen pen = {y, cell->start, table->rows.width};
        int width = cell_value_width(cell);
        paint_right(&pen, width, row_paint_style(view, row, cell->column),
                    cell->shows_percent_only
                        ? ""
                        : number_of_cell_within(view, row, cell->column, width - 1).text);
        if (cell->has_percent)
            row_paint_percent(&pen, PERCENT_WIDTH, view, row, cell->column);
        if (cell->has_bar && row->level)
            row_paint_bar(&pen, BAR_WIDTH, view, row, cell->column);
    }
    if (layout->spark_width)
        draw_sparkline(
            view, row,
            (struct pen){y, layout->spark_start, layout->spark_start + layout->spark_width - 1});
}

static long line_indent(const struct table *table, struct table_line line)
{
    const struct table_state *state = &table->browser->table;
    return ((long)line.depth - (long)state->indent.depth) * state->indent.step;
}

static bool has_later_sibling(struct view *view, struct row *row)
{
    row = chain_first(view, row);
    return row->position + 1 < row_children(view, row->parent).count;
}

/* Draws the tree's lines, from the row's own branch leftwards through its ancestors. */
static void draw_guides(const struct table *table, struct row *row, struct pen pen, int indent)
{
    const struct glyphs *glyphs = theme_glyphs();
    int step = table->browser->table.indent.step;
    for (int x = indent - step; x >= 0 && row; x -= step, row = chain_parent(table->view, row)) {
        struct pen guide = {pen.y, pen.x + x, clamp(pen.x + x + step, 0, pen.end)};
        bool has_next_sibling = has_later_sibling(table->view, row);
        if (x < indent - step) {
            paint(&guide, STYLE_FAINT, has_next_sibling ? glyphs->vertical : "");
            continue;
        }
        paint(&guide, STYLE_FAINT, has_next_sibling ? glyphs->branch : glyphs->last_branch);
        paint_fill(&guide, STYLE_FAINT, glyphs->rule);
    }
}

/* Draws the guides and the triangle that opens the row. If the row's indentation is outside the
 * visible range, the row is drawn at the nearest edge with an arrow. */
static void draw_indent(const struct table *table, struct table_line line, struct pen *pen)
{
    const struct glyphs *glyphs = theme_glyphs();
    long indent = line_indent(table, line);
    paint(pen, STYLE_FAINT,
          indent < 0                   ? glyphs->more_left
          : indent > table->max_indent ? glyphs->more_right
                                       : " ");
    bool has_guides = indent > 0 && indent <= table->max_indent;
    if (has_guides)
        draw_guides(table, line.row, *pen, (int)indent);
    pen->x += indent < 0 ? 0 : indent > table->max_indent ? table->max_indent : (int)indent;
    int start = pen->x;
    bool is_chain = chain_first(table->view, line.row) != line.row;
    bool can_open = is_chain || row_can_open(table->view, line.row);
    paint(pen, can_open ? STYLE_PLAIN : STYLE_FAINT,
          !can_open                     ? (has_guides ? glyphs->rule : " ")
          : line.row->open && !is_chain ? glyphs->open
                                        : glyphs->closed);
    pen->x++;
    browser_add_target(table->browser, start, pen,
                       (struct click_target){.kind = TARGET_EXPANDER, .row = line.row});
}

/* A chain of nested calls with equal cost is folded into one line. This draws the chain's outer
 * calls, and leaves room for the name of the last one. */
static void draw_chain(const struct table *table, struct row *last, struct pen *pen)
{
    const struct glyphs *glyphs = theme_glyphs();
    struct row_facts facts = row_facts(table->view, last);
    char *name = shorten_name(facts.name, facts.file, pen_room(pen) * 2 / 3, glyphs->ellipsis);
    int room = pen_room(pen) - paint_width(name) - 3;
    char *path = call_path_text(table->view, chain_first(table->view, last), last->parent, room,
                                glyphs->more_right, glyphs->ellipsis);
    paint_format(pen, STYLE_FAINT, "%s %s ", paint_width(path) <= room ? path : glyphs->ellipsis,
                 glyphs->more_right);
    free(path);
    free(name);
}

static void draw_row(const struct table *table, struct table_line line, int position)
{
    struct browser *browser = table->browser;
    struct view *view = table->view;
    struct row *row = line.row;
    const char *ellipsis = theme_glyphs()->ellipsis;
    struct row_facts facts = row_facts(view, row);
    struct pen pen = pen_in(table->rows, position, table->rows.width);
    browser_add_target(browser, 0, &pen, (struct click_target){.kind = TARGET_ROW, .row = row});
    draw_cells(table, row, pen.y);

    pen.x = table->layout.name_start;
    pen.end = pen.x + table->layout.name_width;
    draw_indent(table, line, &pen);
    if (chain_first(view, row) != row)
        draw_chain(table, row, &pen);
    else if (facts.site_line && view->layout.kind == VIEW_TREE && pen_room(&pen) > MIN_NAME_WIDTH)
        paint_format(&pen, STYLE_FAINT, "%u: ", facts.site_line);
    if (facts_have_disassembly(&facts))
        paint_format(&pen, STYLE_FAINT, "%" PRIx64 ": ", facts.address);

    const char *suffix = row_name_suffix(view, row);
    /* The name makes room for "new" or "gone". Any other suffix is drawn only if it fits. */
    struct pen name_pen = {pen.y, pen.x,
                           pen.end - (row_is_new_or_gone(view, row) ? paint_width(suffix) : 0)};
    struct pen name_start = name_pen;
    char *name = shorten_name(facts.name, facts.file, pen_room(&name_pen), ellipsis);
    paint(&name_pen,
          kind_is_frame(facts.kind) || kind_is_group(facts.kind) ? STYLE_PLAIN : STYLE_DETAIL,
          name);
    pen.x = name_pen.x;
    if (paint_width(suffix) <= pen_room(&pen))
        paint(&pen, STYLE_FAINT, suffix);
    if (part_is_inside_procedure(row_part(row)) && row->level == 1 && *facts.procedure &&
        pen_room(&pen) > 8) {
        char *procedure = shorten_name(facts.procedure, facts.file, pen_room(&pen) - 4, ellipsis);
        paint_format(&pen, STYLE_FAINT, " in %s", procedure);
        free(procedure);
    }
    if (row == current_tab(browser)->cursor)
        paint_selection(table->rows, position);
    row_paint_match(browser, name_start, row, name);
    free(name);
}

/* Returns the width that the line needs in the name column. It is rounded up, so that the columns
 * do not move for each longer name. */
static int wanted_name_width(const struct table *table, struct table_line line)
{
    enum { DECORATION_WIDTH = 9, WIDTH_STEP = 8 };
    struct row_facts facts = row_facts(table->view, line.row);
    bool has_extra_text = chain_first(table->view, line.row) != line.row ||
                          facts_have_disassembly(&facts) ||
                          (line.row->level == 1 && *facts.procedure);
    int width = clamp((int)line_indent(table, line), 0, table->max_indent) + DECORATION_WIDTH +
                (int)strnlen(facts.name, (size_t)table->layout.name_width) +
                paint_width(row_name_suffix(table->view, line.row)) +
                has_extra_text * MIN_NAME_WIDTH;
    return (width + WIDTH_STEP - 1) / WIDTH_STEP * WIDTH_STEP;
}

static void draw_why_empty(const struct browser *browser, struct pen *pen)
{
    if (browser->request.filter || browser->request.focus)
        paint(pen, STYLE_WARNING, "No row matches.");
    else if (!current_study(browser)->runs[THIS_RUN].selected.count)
        paint(pen, STYLE_WARNING, "The profile holds no costs for this view.");
    else
        paint_format(pen, STYLE_WARNING, "This thread has no costs. %s goes back.",
                     action_key_name(ACTION_BACK).text);
}

void table_draw(struct browser *browser, struct area area)
{
    struct tab *tab = current_tab(browser);
    struct table_state *state = &browser->table;
    tab->was_seen = true;
    if (state->width != area.width)
        table_reset_indent(state);
    bool has_heading = area.height > HEADING_LINES + 1;
    state->width = area.width;
    struct table table = {browser, tab->view, table_lay_out(browser),
                          .rows = area_below(area, has_heading ? HEADING_LINES : 0)};
    int name_width = table.layout.name_width;
    table.max_indent =
        clamp(name_width - MIN_NAME_WIDTH - 3, clamp((name_width - 8) / 3, 0, 8), INT16_MAX);
    state->height = table.rows.height;

    table_lines lines = tab->cursor ? table_window_lines(tab, table.rows.height) : (table_lines){0};
    if (lines.count)
        table_window_indent(browser, &lines, table.max_indent);
    array_each (line, &lines)
        state->widest_name = clamp(wanted_name_width(&table, *line), state->widest_name, INT16_MAX);
    table_narrow_names(&table.layout, clamp(state->widest_name, MIN_NAME_WIDTH + 4, INT16_MAX));

    if (has_heading) {
        table_heading_draw(browser, &table.layout, area.top);
        paint(&(struct pen){area.top + 2, table.layout.name_start + 1,
                            table.layout.name_start + name_width},
              STYLE_PLAIN, "Total");
        draw_cells(&table, &tab->view->root, area.top + 2);
    }
    for (size_t at = 0; at < lines.count; at++)
        draw_row(&table, lines.items[at], (int)at);
    struct pen pen = pen_in(table.rows, 0, 1);
    if (!tab->cursor)
        draw_why_empty(browser, &pen);
    array_free(&lines);
}

void table_reset_indent(struct table_state *table)
{
    table->indent.step = 0;
    table->widest_name = 0;
}

static const struct hint hints[] = {
    {ACTION_SEARCH, "search"},
    {ACTION_CALLERS, "callers"},
    {ACTION_SOURCE, "source"},
    {ACTION_THREADS, "plot"},
    {ACTION_TIMELINE, "timeline"},
    {ACTION_FLAME, "flame"},
    {ACTION_HOT_PATH, "hot path"},
    {ACTION_METRICS, "metrics"},
    {ACTION_ZOOM, "zoom"},
    {ACTION_DETAILS, "details"},
    {ACTION_HIDE, "hide"},
    {ACTION_WRITE, "write"},
    {0},
};
const struct pane_guide table_guide = {
    "The table",
    "Up and Down choose a row, Right opens it and Left closes it. Nested calls that all have the "
    "same cost are folded into one line, which Enter opens. A row's inclusive cost includes all "
    "that it calls, and its exclusive cost is that of its own code.",
    hints};
