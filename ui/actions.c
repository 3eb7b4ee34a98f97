#include "ui/actions.h"

#include "ui/column_keys.h"
#include "ui/find.h"
#include "ui/navigate.h"
#include "ui/panes.h"
#include "ui/take_away.h"

enum { WHEEL_ROWS = 3 };

const struct pane *front_pane(const struct browser *browser)
{
    return browser->overlay     ? browser->overlay
           : browser->side_pane ? browser->side_pane
           : browser->flame     ? &flame_pane
                                : NULL;
}

static void cancel(struct browser *browser)
{
    if (browser->side_pane)
        browser->side_pane = NULL;
    else if (browser->search_text)
        find_end_search(browser);
    else if (browser->flame)
        flame_toggle(browser);
    else if (browser->request.filter)
        find_set_filter(browser, NULL);
}

static void quit(struct browser *browser)
{
    browser->quitting = true;
}

static void redraw(struct browser *browser)
{
    (void)browser;
    clearok(curscr, TRUE);
}

static void (*const handlers[ACTION_COUNT])(struct browser *browser) = {
    [ACTION_FLAME] = flame_toggle,
    [ACTION_METRICS] = chooser_open,
    [ACTION_SOURCE] = source_toggle,
    [ACTION_SOURCE_PLACE] = source_next_place,
    [ACTION_EDIT] = source_edit,
    [ACTION_THREADS] = threads_toggle,
    [ACTION_DETAILS] = details_open,
    [ACTION_COPY] = take_row,
    [ACTION_COPY_COMMAND] = take_command,
    [ACTION_WRITE] = take_view,
    [ACTION_HELP] = help_open,
    [ACTION_REDRAW] = redraw,
    [ACTION_CANCEL] = cancel,
    [ACTION_QUIT] = quit,
};

void act(struct browser *browser, enum action action)
{
    if (browser->overlay && action != ACTION_REDRAW) {
        browser->overlay->act(browser, action);
        return;
    }
    bool taken = (browser->side_pane && browser->side_pane->act(browser, action)) ||
                 (browser->flame && flame_pane.act(browser, action)) ||
                 navigate_act(browser, action) || columns_act(browser, action) ||
                 find_act(browser, action);
    if (!taken && handlers[action])
        handlers[action](browser);
}

static void click(struct browser *browser, struct hotspot spot)
{
    struct tab *tab = current_tab(browser);
    switch (spot.kind) {
    case SPOT_ACTION:
        act(browser, (enum action)spot.number);
        break;
    case SPOT_ROW:
    case SPOT_FOLD: {
        bool again = tab->cursor == spot.row;
        navigate_to(browser, spot.row);
        if (again || spot.kind == SPOT_FOLD)
            act(browser, ACTION_TOGGLE);
        break;
    }
    case SPOT_COLUMN:
        if (view_sort_column(tab->view) == spot.number)
            act(browser, ACTION_REVERSE);
        else
            columns_sort_by(browser, spot.number);
        break;
    case SPOT_THREAD:
        browser->threads.chosen = spot.number;
        break;
    case SPOT_ITEM:
        browser->page.cursor = (int)spot.number;
        act(browser, ACTION_TOGGLE);
        break;
    }
}

void act_on_mouse(struct browser *browser, struct event event)
{
    if (event.kind == EVENT_WHEEL) {
        bool in_pane = !browser->overlay && browser->side_pane && event.y >= browser->pane_area.top;
        enum action down = in_pane ? ACTION_PANE_DOWN : ACTION_DOWN;
        enum action up = in_pane ? ACTION_PANE_UP : ACTION_UP;
        for (int i = 0; i < (in_pane || browser->flame ? 1 : WHEEL_ROWS); i++)
            act(browser, event.down ? down : up);
        return;
    }
    /* What was drawn last lies on top. */
    for (size_t at = browser->hotspots.count; at--;) {
        struct hotspot spot = browser->hotspots.items[at];
        if (event.y == spot.y && event.x >= spot.start && event.x < spot.end) {
            click(browser, spot);
            return;
        }
    }
}
