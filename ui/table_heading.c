#include "ui/table_heading.h"

#include "base/memory.h"
#include "ui/browser.h"
#include "ui/term/paint.h"
#include "ui/term/theme.h"
#include "view/view.h"

#include <stdlib.h>
#include <string.h>

/* Shortens a long title at its start, because related metrics differ at the end, as in
 * PAPI_L1_DCM:Mean. */
static void paint_title(struct pen *pen, int width, const char *title)
{
    const char *ellipsis = paint_width(title) > width ? theme_glyphs()->ellipsis : "";
    /* The second test skips UTF-8 continuation bytes, so that no character is cut. */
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
        size_t limit = first < layout->leading_count ? layout->leading_count : layout->count;
        while (end < limit && strcmp(layout->cells[end].title, cell->title) == 0)
            end++;
        const struct cell_layout *last = &layout->cells[end - 1];
        struct pen pen = {y, cell->start + 1, last->start + last->width};
        /* The title of the last column before the names may extend over the name column. */
        if (end == layout->leading_count && paint_width(cell->title) > pen_room(&pen)) {
            pen.end = layout->name_start + layout->name_width;
            paint(&pen, STYLE_TITLE, cell->title);
            continue;
        }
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
    static const char *const flat_headings[GROUPING_COUNT] = {
        "Procedure", "Line", "File", "Module", "Activity", "Instruction", "Activity, owner"};
    static const char *const headings[VIEW_KIND_COUNT] = {"Call tree", "Procedure, called by",
                                                          "Procedure, calling"};
    const struct view *view = current_tab(browser)->view;
    const struct glyphs *glyphs = theme_glyphs();
    uint32_t sorted = view_sort_column(view);
    /* Unless the order is reversed, names ascend and numbers descend. */
    bool ascends = sorted == NO_ID ? !view->order.reverse : view->order.reverse;
    const char *arrow = ascends ? glyphs->ascending : glyphs->descending;

    struct pen pen = {y, layout->name_start + 1, layout->name_start + layout->name_width};
    paint_format(&pen, sorted == NO_ID ? STYLE_KEY : STYLE_TITLE, "%s%s",
                 sorted == NO_ID ? arrow : "",
                 view->layout.kind == VIEW_FLAT ? flat_headings[view->layout.grouping]
                                                : headings[view->layout.kind]);
    browser_add_target(browser, layout->name_start, &pen,
                       (struct click_target){.kind = TARGET_COLUMN, .number = NO_ID});
    pen = (struct pen){y, 0, browser->table.width};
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
    pen.x = layout->spark_start - 1;
    paint(&pen, STYLE_KEY,
          browser->shown.first + layout->count < browser->shown.columns.count ? glyphs->more_right
                                                                              : "");
}

void table_heading_draw(struct browser *browser, const struct table_layout *layout, int y)
{
    draw_titles(layout, y);
    draw_subtitles(browser, layout, y + 1);
}
