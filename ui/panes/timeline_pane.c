#include "ui/panes/timeline_pane.h"

#include "base/memory.h"
#include "base/text.h"
#include "model/tree.h"
#include "present/time_legend.h"
#include "study/interval.h"
#include "ui/navigate.h"
#include "ui/pane.h"
#include "ui/panes/time_paint.h"
#include "ui/panes/time_view.h"
#include "ui/tabs.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "view/time_axis.h"
#include "view/time_grid.h"
#include "view/timeline.h"

#include <stdlib.h>

struct timeline_pane {
    struct browser *browser;
    struct time_view view;
    struct area area; /* as last drawn */
    struct time_layout layout;
    uint32_t pressed_column; /* the column where the mouse's button went down, or NO_ID */
    bool is_second_click;    /* the button went down on the cell that had the cursor */
};

/* Brings the cells up to date. Each key calls this, since several keys may be handled between two
 * drawings. */
static void update_cells(struct timeline_pane *pane)
{
    const struct tab *tab = current_tab(pane->browser);
    time_view_open(&pane->view, current_study(pane->browser));
    pane->layout = time_paint_layout(&pane->view, pane->area);
    time_view_fill(&pane->view, tab->view, tab->cursor,
                   (uint32_t)clamp(COLS - pane->layout.left - 1, 1, COLS),
                   (uint32_t)pane->layout.lane_lines);
}

static int wanted_height(void *state, int max_lines)
{
    struct timeline_pane *pane = state;
    time_view_open(&pane->view, current_study(pane->browser));
    return clamp(time_paint_wanted_height(&pane->view), 0, max_lines * 2 / 3 + 1);
}

static void draw(void *state, struct area area)
{
    struct timeline_pane *pane = state;
    pane->area = area;
    update_cells(pane);
    time_paint(&pane->view, current_tab(pane->browser)->view, pane->layout);
}

static void choose_range(struct browser *browser, struct time_range range)
{
    char *text = interval_text(range);
    bool is_whole_run = range.from == ALL_TIME.from && range.to == ALL_TIME.to;
    const char *range_text = is_whole_run ? NULL : browser_intern(browser, "%s", text);
    free(text);
    if (texts_equal(range_text, browser->request.study.time.range))
        return;
    struct request change = tabs_copy_request(browser);
    change.study.time.range = range_text;
    if (navigate_apply(browser, change) && current_study(browser)->interval->warnings.count)
        browser_warn(browser, "Note: %s", current_study(browser)->interval->warnings.items[0]);
}

static struct time_range range_of_columns(const struct time_view *view, uint32_t one,
                                          uint32_t other)
{
    return axis_round_range(time_view_axis(view), one < other ? one : other,
                            one < other ? other : one, view->timeline->extent.length);
}

/* Moves the start or the end of the chosen range to the cursor. If that passes the other end, the
 * other end is reset to that of the run. */
static void move_range_end(struct timeline_pane *pane, bool is_start)
{
    uint32_t column = time_view_column(&pane->view);
    struct time_range range = range_of_columns(&pane->view, column, column);
    struct time_range old = current_study(pane->browser)->interval->range;
    if (is_start)
        range.to = old.to > range.from ? old.to : ALL_TIME.to;
    else
        range.from = old.from < range.to ? old.from : ALL_TIME.from;
    choose_range(pane->browser, range);
}

static void show_cell_in_tree(struct timeline_pane *pane)
{
    struct browser *browser = pane->browser;
    uint32_t slot = time_view_cell(&pane->view).slot;
    if (!slot) {
        browser_say(browser, "Nothing was recorded there.");
        return;
    }
    uint32_t frame = timeline_naming_frame(pane->view.timeline, slot);
    struct row *row = navigate_to_context(browser, frame);
    if (row && (!row->level || row->parts[THIS_RUN]->members[0] != frame))
        browser_say(browser,
                    "That call has no row, because the time range or a filter leaves it out.");
}

/* Names the cells after frames that are `step` calls deeper. If no depth is set, this starts from
 * the depth of the cell under the cursor. */
static void change_depth(struct time_view *view, int step)
{
    const struct timeline *timeline = view->timeline;
    int depth = view->naming.depth;
    if (depth < 0 || view->naming.by_activity) {
        uint32_t slot = time_view_cell(view).slot;
        depth = -1;
        for (uint32_t frame = slot ? timeline_naming_frame(timeline, slot) : TOTAL_SLOT; frame;
             frame = tree_caller(&timeline->run->profile->tree, frame))
            depth++;
    }
    time_view_set_naming(
        view, (struct timeline_naming){false, clamp(depth + step, 0, timeline->max_depth)});
}

/* Switches between procedures and activities. From a fixed depth, it goes back to procedures. */
static void toggle_naming(struct time_view *view)
{
    bool by_activity = !view->naming.by_activity && view->naming.depth < 0;
    time_view_set_naming(view, (struct timeline_naming){by_activity, DEPTH_OWN_CODE});
}

static bool act(void *state, enum action action)
{
    struct timeline_pane *pane = state;
    struct time_view *view = &pane->view;
    if (!action_follows_focus(action) && action != ACTION_GROUP &&
        bindings[action].need != NEEDS_TIMELINE)
        return false;
    update_cells(pane);
    if (action == ACTION_LEFT || action == ACTION_RIGHT)
        time_view_step(view, action == ACTION_RIGHT ? 1 : -1);
    else if (action == ACTION_PAGE_UP || action == ACTION_PAGE_DOWN)
        for (uint32_t remaining = view->grid.axis.columns / 8 + 1; remaining; remaining--)
            time_view_step(view, action == ACTION_PAGE_DOWN ? 1 : -1);
    else if (action == ACTION_FIRST || action == ACTION_LAST)
        time_view_point_at(view, action == ACTION_FIRST ? 0 : view->grid.axis.columns - 1);
    else if (action == ACTION_DOWN || action == ACTION_UP)
        time_view_move_band(view, action == ACTION_DOWN);
    else if (action == ACTION_TIME_ZOOM_IN || action == ACTION_TIME_ZOOM_OUT)
        time_view_zoom(view, action == ACTION_TIME_ZOOM_IN);
    else if (action == ACTION_TIME_FROM || action == ACTION_TIME_TO)
        move_range_end(pane, action == ACTION_TIME_FROM);
    else if (action == ACTION_TIME_RANGE)
        choose_range(pane->browser, range_of_columns(view, 0, view->grid.axis.columns - 1));
    else if (action == ACTION_TIME_BANDS)
        view->scrolls_lanes = !view->scrolls_lanes;
    else if (action == ACTION_GROUP)
        toggle_naming(view);
    else if (action == ACTION_ENTER)
        show_cell_in_tree(pane);
    else if (action == ACTION_TIME_DEEPER || action == ACTION_TIME_SHALLOWER)
        change_depth(view, action == ACTION_TIME_DEEPER ? 1 : -1);
    return true;
}

static void click(struct timeline_pane *pane, uint32_t column, int band)
{
    struct time_view *view = &pane->view;
    bool is_on_lane = band >= 0 && band < (int)view->grid.bands;
    pane->pressed_column = column;
    pane->is_second_click = is_on_lane && column == time_view_column(view) &&
                            (uint32_t)band == time_grid_band(&view->grid, view->lane);
    if (is_on_lane)
        view->lane = time_grid_lane(&view->grid, (uint32_t)band);
    if (column != NO_ID)
        time_view_point_at(view, column);
}

/* A drag chooses a range. A second click on a cell shows that cell's call in the tree. */
static void release(struct timeline_pane *pane, uint32_t column)
{
    uint32_t pressed_column = pane->pressed_column;
    pane->pressed_column = NO_ID;
    if (pressed_column >= pane->view.grid.axis.columns)
        return;
    if (pressed_column != column)
        choose_range(pane->browser, range_of_columns(&pane->view, pressed_column, column));
    else if (pane->is_second_click)
        show_cell_in_tree(pane);
}

static bool handle_mouse(void *state, struct event event)
{
    struct timeline_pane *pane = state;
    struct area area = pane->area;
    /* A drag may end outside the pane. Any other event must lie in it. */
    if (event.kind == EVENT_RELEASE ? pane->pressed_column == NO_ID
                                    : event.y < area.top || event.y >= area.top + area.height)
        return false;
    update_cells(pane);
    bool is_on_label = event.x < pane->layout.left;
    uint32_t column =
        (uint32_t)clamp(event.x - pane->layout.left, 0, (int)pane->view.grid.axis.columns - 1);
    if (event.kind == EVENT_RELEASE) {
        release(pane, column);
    } else if (event.kind == EVENT_CLICK) {
        click(pane, is_on_label ? NO_ID : column, event.y - area.top - 1);
    } else if (!is_on_label) {
        time_view_point_at(&pane->view, column);
        time_view_zoom(&pane->view, !event.down);
    }
    return event.kind != EVENT_WHEEL || !is_on_label;
}

static void forget_rows(void *state)
{
    time_view_drop_caches(&((struct timeline_pane *)state)->view);
}

static void free_pane(void *state)
{
    time_legend_free(&((struct timeline_pane *)state)->view.legend);
    free(state);
}

static const struct hint hints[] = {
    {ACTION_TIME_ZOOM_IN, "in"},   {ACTION_TIME_ZOOM_OUT, "out"},
    {ACTION_CANCEL, "close"},      {ACTION_ENTER, "in the tree"},
    {ACTION_TIME_FROM, "from"},    {ACTION_TIME_TO, "to"},
    {ACTION_GROUP, "by activity"}, {ACTION_TIME_DEEPER, "deeper"},
    {ACTION_TIME_BANDS, "bands"},  {0},
};
static const struct pane_guide guide = {
    "The timeline",
    "Each line is a worker, and each cell shows what filled most of that time. The cells of the "
    "selected row are taller, and the line under them is its share over time. Left and Right move "
    "in time, and Up and Down among the workers. Enter shows the cell's call in the tree.",
    hints};
static const struct pane_methods methods = {
    draw, act, &guide, forget_rows, free_pane, wanted_height, .handle_mouse = handle_mouse};

bool timeline_is_open(const struct browser *browser)
{
    return pane_state(browser->side_pane, &methods) != NULL;
}

void timeline_fill_request(struct browser *browser, struct request *request, uint32_t *depth)
{
    struct timeline_pane *pane = pane_state(browser->side_pane, &methods);
    update_cells(pane);
    const struct time_view *view = &pane->view;
    struct time_range shown = range_of_columns(view, 0, view->grid.axis.columns - 1);
    if (shown.from != ALL_TIME.from || shown.to != ALL_TIME.to) {
        char *text = interval_text(shown);
        request->study.time.range = browser_intern(browser, "%s", text);
        free(text);
    }
    request->layout.grouping = view->naming.by_activity ? BY_ACTIVITY : BY_PROCEDURE;
    *depth = view->naming.depth < 0 ? NO_ID : (uint32_t)view->naming.depth;
}

void timeline_show(struct browser *browser, bool by_activity)
{
    const struct profile *profile = browser->session->profile;
    struct error error = {0};
    if (!interval_check_times(profile, "This profile", &error)) {
        browser_say(browser, "%s.", error.text);
        return;
    }
    struct timeline_pane *pane = allocate(1, sizeof *pane);
    *pane = (struct timeline_pane){browser, .view.naming = {by_activity, DEPTH_OWN_CODE},
                                   .view.cursor_time = current_study(browser)->interval->range.from,
                                   .area = {0, LINES / 2, .width = COLS}, .pressed_column = NO_ID};
    pane_open(browser, &browser->side_pane, &methods, pane);
    browser->focus = FOCUS_SIDE;
    if (profile->times.caveat)
        browser_warn(browser, "Note: %s", profile->times.caveat);
}

void timeline_toggle(struct browser *browser)
{
    if (pane_state(browser->side_pane, &methods))
        pane_close(browser, &browser->side_pane);
    else
        timeline_show(browser, false);
}
