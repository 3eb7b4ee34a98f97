#include "ui/actions.h"

#include "ui/column_keys.h"
#include "ui/export.h"
#include "ui/find.h"
#include "ui/live.h"
#include "ui/navigate.h"
#include "ui/pane.h"
#include "ui/panes/assembly_pane.h"
#include "ui/panes/chooser.h"
#include "ui/panes/details.h"
#include "ui/panes/flame_pane.h"
#include "ui/panes/help.h"
#include "ui/panes/runs_pane.h"
#include "ui/panes/source_pane.h"
#include "ui/panes/summary_pane.h"
#include "ui/panes/threads_pane.h"
#include "ui/panes/timeline_pane.h"
#include "ui/reduce_keys.h"
#include "view/view.h"

enum { WHEEL_ROWS = 3 };

static void cancel(struct browser *browser)
{
    if (browser->side_pane)
        pane_close(browser, &browser->side_pane);
    else if (browser->finder.text)
        find_end_search(browser);
    else if (browser->main_pane)
        pane_close(browser, &browser->main_pane);
    else if (browser->request.filter)
        find_set_filter(browser, NULL);
}

/* While the imbalance is shown, it is the last run's workers that are asked about. */
static void toggle_plot(struct browser *browser)
{
    const struct study *study = current_study(browser);
    if (runs_are_open(browser) || (study->settings.series && study->minimum == NO_ID))
        runs_toggle(browser);
    else
        threads_toggle(browser);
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
    [ACTION_SUMMARY] = summary_toggle,
    [ACTION_FLAME] = flame_toggle,
    [ACTION_METRICS] = chooser_open,
    [ACTION_SOURCE] = source_toggle,
    [ACTION_SOURCE_PLACE] = source_next_place,
    [ACTION_EDIT] = source_edit,
    [ACTION_ASSEMBLY] = assembly_toggle,
    [ACTION_THREADS] = toggle_plot,
    [ACTION_TIMELINE] = timeline_toggle,
    [ACTION_TIME_ZOOM] = timeline_explain_key,
    [ACTION_TIME_RANGE] = timeline_explain_key,
    [ACTION_TIME_BANDS] = timeline_explain_key,
    [ACTION_PAUSE] = live_toggle_pause,
    [ACTION_RECENT] = live_toggle_recent,
    [ACTION_DETAILS] = details_open,
    [ACTION_COPY] = export_row,
    [ACTION_COPY_COMMAND] = export_command,
    [ACTION_WRITE] = export_view,
    [ACTION_HELP] = help_open,
    [ACTION_REDRAW] = redraw,
    [ACTION_CANCEL] = cancel,
    [ACTION_QUIT] = quit,
};

void act(struct browser *browser, enum action action)
{
    if (browser->overlay && action != ACTION_REDRAW) {
        pane_act(browser->overlay, action);
        return;
    }
    bool taken = pane_act(browser->side_pane, action) || pane_act(browser->main_pane, action) ||
                 navigate_act(browser, action) || columns_act(browser, action) ||
                 find_act(browser, action) || reduce_act(browser, action);
    if (!taken && handlers[action])
        handlers[action](browser);
}

static void click(struct browser *browser, struct click_target target)
{
    struct tab *tab = current_tab(browser);
    switch (target.kind) {
    case TARGET_ACTION:
        act(browser, (enum action)target.number);
        break;
    case TARGET_ROW:
    case TARGET_MARKER: {
        bool again = tab->cursor == target.row;
        navigate_to(browser, target.row);
        if (again || target.kind == TARGET_MARKER)
            act(browser, ACTION_TOGGLE);
        break;
    }
    case TARGET_COLUMN:
        if (view_sort_column(tab->view) == target.number)
            act(browser, ACTION_REVERSE);
        else
            columns_sort_by(browser, target.number);
        break;
    case TARGET_ITEM:
        target.pick(target.state, target.number);
        break;
    }
}

void act_on_mouse(struct browser *browser, struct event event)
{
    const struct pane *side = browser->overlay ? NULL : browser->side_pane;
    if ((side && side->methods->take_mouse && side->methods->take_mouse(side->state, event)) ||
        event.kind == EVENT_RELEASE)
        return;
    if (event.kind == EVENT_WHEEL) {
        bool in_pane = !browser->overlay && browser->side_pane && event.y >= browser->side_area.top;
        enum action down = in_pane ? ACTION_PANE_DOWN : ACTION_DOWN;
        enum action up = in_pane ? ACTION_PANE_UP : ACTION_UP;
        for (int i = 0; i < (in_pane || browser->main_pane ? 1 : WHEEL_ROWS); i++)
            act(browser, event.down ? down : up);
        return;
    }
    /* What was drawn last lies on top. */
    for (size_t at = browser->targets.count; at--;) {
        struct click_target target = browser->targets.items[at];
        if (event.y == target.y && event.x >= target.start && event.x < target.end) {
            click(browser, target);
            return;
        }
    }
}
