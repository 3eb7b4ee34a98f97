#include "ui/panes/flame_pane.h"

#include "base/array.h"
#include "model/values.h"
#include "present/columns.h"
#include "present/number.h"
#include "present/palette.h"
#include "present/shorten.h"
#include "present/wording.h"
#include "study/study.h"
#include "ui/browser.h"
#include "ui/find.h"
#include "ui/navigate.h"
#include "ui/pane.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "ui/term/theme.h"
#include "view/flame.h"
#include "view/view.h"
#include "view/walk.h"

#include <stdlib.h>

/* A box whose cost changed by more than this fraction against the baseline is marked with + or -.
 */
static const double min_marked_change = 0.05;

/* Returns the box's style, and sets `mark` to the sign that precedes its name, which may be "". */
static enum style box_style(struct browser *browser, const struct row *row, const char **mark)
{
    const struct view *view = current_tab(browser)->view;
    struct search *search = find_current_search(browser);
    double change = flame_change(view, row);
    bool matches = search && row_matches(search->matchers, row);
    *mark = matches                       ? "*"
            : change > min_marked_change  ? "+"
            : change < -min_marked_change ? "-"
                                          : "";
    return matches ? STYLE_MATCH
                   : STYLE_BACKGROUND + palette_flame_colour(&browser->flame_hues, view, row);
}

static void draw_box(struct browser *browser, struct flame_box box, struct area area, int line)
{
    const struct tab *tab = current_tab(browser);
    const char *mark;
    enum style style = box_style(browser, box.row, &mark);
    bool selected = box.row == tab->cursor;
    struct pen pen = {area.top + line, box.start, box.end};
    style = !selected ? style : area.has_focus ? STYLE_SELECTED : STYLE_SELECTED_UNFOCUSED;
    paint(&pen, style,
          selected                              ? ">"
          : *mark == '*' && pen_room(&pen) == 1 ? mark
                                                : theme_glyphs()->edge);
    paint(&pen, style, mark);
    char *name = wording_of_row(tab->view, box.row, pen_room(&pen), theme_glyphs()->ellipsis);
    paint(&pen, style, name);
    free(name);
    /* Without colour, a horizontal line shows how far a box reaches. */
    bool is_filled = selected || theme_has_colour();
    paint(&pen, style, " ");
    paint_fill(&pen, is_filled ? style : STYLE_FAINT, is_filled ? " " : theme_glyphs()->rule);
    browser_add_target(browser, box.start, &pen,
                       (struct click_target){.kind = TARGET_ROW, .row = box.row});
}

static void draw(void *state, struct area area)
{
    struct browser *browser = state;
    struct tab *tab = current_tab(browser);
    uint32_t column = study_cost_column(tab->view->study, tab->view->order.metric);
    if (!tab->cursor || column == NO_ID) {
        paint_title_bar(area, "Flame graph: there is no cost to draw");
        return;
    }
    struct number cost = number_of_cell(tab->view, tab->cursor, column);
    char *metric = column_heading(tab->view->study, column_metric(column));
    paint_title_bar(area, "Flame graph of %s. Selected: %s %s%s", metric,
                    *cost.text ? cost.text : "0",
                    percent_of_cell(tab->view, tab->cursor, column).text,
                    study_compares(current_study(browser)) ? "; + grew, - shrank" : "");
    free(metric);
    uint32_t height = (uint32_t)clamp(area.height - 1, 1, LINES);
    uint32_t first_level = flame_base(tab->view, tab->cursor)->level;
    /* Scroll so that the last quarter of the lines is left for the boxes under the selection. */
    if (tab->cursor->level > first_level + height * 3 / 4)
        first_level = tab->cursor->level - height * 3 / 4;
    flame boxes = flame_lay_out(tab->view, tab->cursor, COLS, first_level + height - 1);
    array_each (box, &boxes)
        if (box->row->level >= first_level && area.height > 1)
            draw_box(browser, *box, area, 1 + (int)(box->row->level - first_level));
    array_free(&boxes);
}

static bool act(void *state, enum action action)
{
    struct browser *browser = state;
    struct tab *tab = current_tab(browser);
    if (!tab->cursor)
        return false;
    if (action == ACTION_LEFT || action == ACTION_RIGHT) {
        flame boxes = flame_lay_out(tab->view, tab->cursor, COLS, tab->cursor->level);
        navigate_to(browser, flame_neighbour(&boxes, tab->cursor, action == ACTION_RIGHT));
        array_free(&boxes);
    } else if (action == ACTION_UP || action == ACTION_DOWN) {
        navigate_to(browser, action == ACTION_UP ? walk_parent(tab->view, tab->cursor)
                                                 : flame_widest_child(tab->view, tab->cursor));
    } else {
        return action == ACTION_ENTER ? navigate_act(browser, ACTION_ZOOM)
                                      : action_follows_focus(action);
    }
    browser->has_chosen_row = true;
    return true;
}

static const struct hint hints[] = {
    {ACTION_ENTER, "zoom"},    {ACTION_SEARCH, "search"}, {ACTION_FLAME, "table"},
    {ACTION_SOURCE, "source"}, {ACTION_WRITE, "write"},   {0},
};
static const struct pane_guide guide = {
    "The flame graph",
    "Each box is a call, as wide as its inclusive cost, under its caller. Boxes of one package or "
    "file have shades of one colour. With a baseline, red is worse and green is better. The arrows "
    "move from box to box, and Enter zooms to one.",
    hints};
static const struct pane_methods methods = {draw, act, .guide = &guide};

bool flame_is_open(const struct browser *browser)
{
    return pane_state(browser->main_pane, &methods) != NULL;
}

void flame_toggle(struct browser *browser)
{
    if (browser->request.layout.kind == VIEW_FLAT)
        navigate_act(browser, ACTION_TREE_VIEW);
    if (pane_state(browser->main_pane, &methods))
        pane_close(browser, &browser->main_pane);
    else if (browser->request.layout.kind != VIEW_FLAT)
        pane_open(browser, &browser->main_pane, &methods, browser);
    browser->focus = FOCUS_ROWS;
}
