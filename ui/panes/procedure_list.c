#include "ui/panes/procedure_list.h"

#include "model/values.h"
#include "present/columns.h"
#include "present/number.h"
#include "present/shorten.h"
#include "study/compare/significance.h"
#include "study/study.h"
#include "ui/overview.h"
#include "ui/row_paint.h"
#include "ui/term/paint.h"
#include "ui/term/scroll.h"
#include "ui/term/theme.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>

enum { PERCENT_WIDTH = 7, VALUE_WIDTH = 10, MIN_WIDTH_FOR_VALUES = 44, MIN_WIDTH_FOR_REMARK = 30 };

static void draw_row(struct browser *browser, struct area area, int line, struct row *row)
{
    const struct tab *tab = current_tab(browser);
    const struct view *view = tab->view;
    uint32_t column = view_sort_column(view);
    /* If the finding is about the procedure's callees, show its inclusive cost, since its exclusive
     * cost may be near zero. */
    bool shows_inclusive = row == tab->cursor && column != NO_ID && column != CALLS_COLUMN &&
                           overview_side(browser) == INCLUSIVE;
    column = shows_inclusive ? column_index(column_metric(column), INCLUSIVE) : column;
    const char *remark = shows_inclusive                 ? " with calls"
                         : row_is_new_or_gone(view, row) ? row_name_suffix(view, row)
                                                         : "";
    struct pen pen = pen_in(area, line, 1);
    if (column != NO_ID) {
        bool has_percent = !isnan(study_percent_base(view->study, column));
        enum style style = row_paint_style(view, row, column);
        if (area.width >= MIN_WIDTH_FOR_VALUES || !has_percent)
            paint_right(&pen, VALUE_WIDTH, style,
                        number_of_cell_within(view, row, column, VALUE_WIDTH).text);
        if (has_percent) {
            row_paint_percent(&pen, PERCENT_WIDTH, view, row, column);
            row_paint_bar(&pen, clamp(area.width / 7, 4, 12), view, row, column);
        }
    }
    pen.x++;
    struct row_facts facts = row_facts(view, row);
    remark = shows_inclusive && pen_room(&pen) < MIN_WIDTH_FOR_REMARK ? " +calls" : remark;
    pen.end -= paint_width(remark);
    char *name = shorten_name(facts.name, facts.file, pen_room(&pen), theme_glyphs()->ellipsis);
    struct pen name_start = pen;
    paint(&pen, column != NO_ID && row->values[column] == 0 ? STYLE_FAINT : STYLE_PLAIN, name);
    pen.end += paint_width(remark);
    paint(&pen, STYLE_FAINT, remark);
    if (row == tab->cursor)
        paint_selection(area, line);
    row_paint_match(browser, name_start, row, name);
    free(name);
    pen.x = pen.end;
    browser_add_target(browser, area.left, &pen,
                       (struct click_target){.kind = TARGET_ROW, .row = row});
}

static void draw_title(const struct view *view, struct area area)
{
    uint32_t column = view_sort_column(view);
    if (column == NO_ID || column == CALLS_COLUMN) {
        paint_title_bar(area, "Procedures");
        return;
    }
    struct metric_info info = view->study->infos.items[column_metric(column)];
    char *metric = column_heading(view->study, info.base);
    paint_title_bar(area, "%s%s %s%s%s", area.width < MIN_WIDTH_FOR_VALUES ? "By" : "Procedures by",
                    column_side(column) == EXCLUSIVE ? " own" : "", metric,
                    info.base == column_metric(column) ? "" : " ",
                    info.base == column_metric(column) ? "" : metric_info_suffix(info));
    free(metric);
}

void procedure_list_draw(struct browser *browser, struct area area)
{
    if (area.height <= 0)
        return;
    if (browser->overview.is_pending) {
        paint_title_bar(area, "Procedures");
        return;
    }
    struct tab *tab = current_tab(browser);
    struct scroll *scroll = &browser->overview.procedures;
    struct rows rows = row_children(tab->view, &tab->view->root);
    draw_title(tab->view, area);
    area = area_below(area, 1);
    browser->table.height = area.height;
    if (!tab->cursor || area.height < 1)
        return;
    /* A finding's procedure may be far down the list. It then takes the last line, so that the
     * costliest ones stay visible. */
    bool is_pinned = browser->overview.follows_finding && (int)tab->cursor->position >= area.height;
    scroll_fit(scroll, (int)rows.count, area.height);
    if (browser->overview.follows_finding)
        scroll->first = 0;
    else
        scroll_to(scroll, (int)tab->cursor->position, 1);
    for (int line = 0; line < area.height && scroll->first + line < (int)rows.count; line++)
        draw_row(browser, area, line,
                 is_pinned && line == area.height - 1 ? tab->cursor
                                                      : rows.at[scroll->first + line]);
}

static const struct hint hints[] = {{ACTION_ENTER, "in the tree"}, {ACTION_SEARCH, "search"},
                                    {ACTION_CALLERS, "callers"},   {ACTION_METRICS, "metrics"},
                                    {ACTION_OWN_CODE, "own code"}, {0}};
const struct pane_guide procedures_guide = {
    "The procedures",
    "Each line is a procedure with the cost of its own code, summed over the threads. Up and Down "
    "choose one, and the other panes follow it. Enter shows it in the call tree.",
    hints};
