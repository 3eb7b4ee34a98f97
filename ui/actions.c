#include "ui/actions.h"

#include "model/instructions.h"
#include "study/interval.h"
#include "ui/column_keys.h"
#include "ui/command_list.h"
#include "ui/export.h"
#include "ui/find.h"
#include "ui/focus.h"
#include "ui/live.h"
#include "ui/navigate.h"
#include "ui/overview.h"
#include "ui/pane.h"
#include "ui/panes/assembly_pane.h"
#include "ui/panes/chooser.h"
#include "ui/panes/details.h"
#include "ui/panes/flame_pane.h"
#include "ui/panes/help.h"
#include "ui/panes/runs_pane.h"
#include "ui/panes/source_pane.h"
#include "ui/panes/threads_pane.h"
#include "ui/panes/timeline_pane.h"
#include "ui/reduce_keys.h"
#include "ui/screen.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "view/view.h"

enum { WHEEL_ROWS = 3 };

const char *action_why_not(struct browser *browser, enum action action)
{
    const struct profile *profile = browser->session->profile;
    struct error error = {0};
    switch (bindings[action].need) {
    case NEEDS_NOTHING:
        break;
    case NEEDS_ROW:
        return current_tab(browser)->cursor ? NULL : "No row is selected.";
    case NEEDS_SEARCH:
        return browser->finder.text ? NULL
                                    : browser_intern(browser, "There is no search yet: press %s.",
                                                     action_key_name(ACTION_SEARCH).text);
    case NEEDS_THREADS:
    case NEEDS_PLOT:
        return (bindings[action].need == NEEDS_PLOT && browser->request.study.series) ||
                       (profile->threads.count > 1 &&
                        current_tab(browser)->view->order.metric != NO_ID)
                   ? NULL
                   : "This profile has no values for single ranks or threads.";
    case NEEDS_TIMES:
        return interval_check_times(profile, "This profile", &error)
                   ? NULL
                   : browser_intern(browser, "%s.", error.text);
    case NEEDS_INSTRUCTIONS:
        return profile->instructions->all.count ? NULL
                                                : browser_intern(browser, "No instructions: %s.",
                                                                 instructions_why_none(profile));
    case NEEDS_LIVE:
        return live_state(browser) ? NULL : "This key is for a recording that is still growing.";
    case NEEDS_TIMELINE:
        return timeline_is_open(browser)
                   ? NULL
                   : browser_intern(browser, "This key is for the timeline, which %s opens.",
                                    action_key_name(ACTION_TIMELINE).text);
    case NEEDS_RANKING:
        return browser->side_pane && browser->side_pane->methods->can_step_by_cost
                   ? NULL
                   : "This key is for the source, the instructions and the plot of the workers.";
    }
    return NULL;
}

/* Handles Esc. Each press closes or clears one thing. */
static void cancel(struct browser *browser)
{
    if (browser->side_pane && !browser->source.is_automatic)
        pane_close(browser, &browser->side_pane);
    else if (browser->focus == FOCUS_SIDE)
        focus_leave_side(browser);
    else if (browser->finder.text)
        find_end_search(browser);
    else if (browser->main_pane)
        pane_close(browser, &browser->main_pane);
    else if (browser->request.filter)
        find_set_filter(browser, NULL);
}

/* In a series, this toggles the plot of the runs. While the imbalance columns are shown, or outside
 * a series, it toggles the plot of the workers. */
static void toggle_plot(struct browser *browser)
{
    const struct study *study = current_study(browser);
    if (runs_pane_is_open(browser) ||
        (study->settings.series && study->first_spread_metric == NO_ID))
        runs_pane_toggle(browser);
    else
        threads_pane_toggle(browser);
}

static void next_pane(struct browser *browser)
{
    if (!focus_step(browser, true))
        browser_say(
            browser,
            "No other pane is open. The keys %s to %s choose a view, and %s lists the panes.",
            action_key_name(ACTION_OVERVIEW).text, action_key_name(ACTION_FLAT_VIEW).text,
            action_key_name(ACTION_COMMANDS).text);
}

static void previous_pane(struct browser *browser)
{
    focus_step(browser, false);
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
    [ACTION_OVERVIEW] = overview_open,
    [ACTION_NEXT_PANE] = next_pane,
    [ACTION_PREVIOUS_PANE] = previous_pane,
    [ACTION_COMMANDS] = command_list_open,
    [ACTION_FLAME] = flame_toggle,
    [ACTION_METRICS] = chooser_open,
    [ACTION_SOURCE] = source_toggle,
    [ACTION_NEXT_CALL_SITE] = source_next_call_site,
    [ACTION_EDIT] = source_edit,
    [ACTION_ASSEMBLY] = assembly_toggle,
    [ACTION_THREADS] = toggle_plot,
    [ACTION_TIMELINE] = timeline_toggle,
    [ACTION_PAUSE] = live_toggle_pause,
    [ACTION_LAST_SECONDS] = live_toggle_recent,
    [ACTION_DETAILS] = details_open,
    [ACTION_COPY] = export_row,
    [ACTION_COPY_COMMAND] = export_command,
    [ACTION_WRITE] = export_view,
    [ACTION_HELP] = help_open,
    [ACTION_REDRAW] = redraw,
    [ACTION_CANCEL] = cancel,
    [ACTION_QUIT] = quit,
};

/* Returns whether a pane handled the action. */
static bool act_in_panes(struct browser *browser, enum action action)
{
    bool needs_focus = action_follows_focus(action) || action == ACTION_GROUP;
    if ((browser->focus == FOCUS_SIDE || !needs_focus) && pane_act(browser->side_pane, action))
        return true;
    if (browser->focus == FOCUS_SIDE && action_follows_focus(action))
        return true;
    return in_overview(browser) ? overview_act(browser, action)
                                : pane_act(browser->main_pane, action);
}

void act(struct browser *browser, enum action action)
{
    if (browser->overlay && action != ACTION_REDRAW && action != ACTION_QUIT) {
        /* The arrows and Enter never reach the panes under an overlay. Any other action that the
         * overlay does not handle closes it, and goes on to those panes. */
        if (pane_act(browser->overlay, action) || action_follows_focus(action) ||
            action == ACTION_NONE)
            return;
        if (action != ACTION_HELP)
            pane_close(browser, &browser->overlay);
        if (action == ACTION_CANCEL || action == ACTION_BACK)
            return;
    }
    const char *why_not = action_why_not(browser, action);
    if (why_not) {
        browser_say(browser, "%s", why_not);
        return;
    }
    bool is_handled = act_in_panes(browser, action) || navigate_act(browser, action) ||
                      columns_act(browser, action) || find_act(browser, action) ||
                      reduce_act(browser, action);
    if (!is_handled && handlers[action])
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
    case TARGET_EXPANDER: {
        bool was_selected = tab->cursor == target.row;
        navigate_to(browser, target.row);
        browser->has_chosen_row = true;
        browser->overview.follows_finding &= !in_overview(browser);
        if (was_selected || target.kind == TARGET_EXPANDER)
            act(browser, ACTION_ENTER);
        break;
    }
    case TARGET_COLUMN:
        if (view_sort_column(tab->view) == target.number)
            act(browser, ACTION_REVERSE);
        else
            columns_sort_by(browser, target.number);
        break;
    case TARGET_ITEM:
        target.on_click(target.state, target.number);
        break;
    }
}

void act_on_mouse(struct browser *browser, struct event event)
{
    struct screen_layout layout = screen_lay_out(browser);
    for (enum focus focus = 0;
         !browser->overlay && event.kind != EVENT_RELEASE && focus < FOCUS_COUNT; focus++)
        if (area_contains(layout.panes[focus], event.x, event.y))
            browser->focus = focus;
    const struct pane *side = browser->overlay ? NULL : browser->side_pane;
    if ((side && side->methods->handle_mouse && side->methods->handle_mouse(side->state, event)) ||
        event.kind == EVENT_RELEASE)
        return;
    if (event.kind == EVENT_WHEEL) {
        bool scrolls_fast = browser->overlay || (browser->focus != FOCUS_FINDINGS &&
                                                 !browser->main_pane && !timeline_is_open(browser));
        for (int i = 0; i < (scrolls_fast ? WHEEL_ROWS : 1); i++)
            act(browser, event.down ? ACTION_DOWN : ACTION_UP);
        return;
    }
    /* Search backwards, since a target that was drawn later covers earlier ones. */
    for (size_t at = browser->targets.count; at--;) {
        struct click_target target = browser->targets.items[at];
        if (event.y == target.y && event.x >= target.start && event.x < target.end) {
            click(browser, target);
            return;
        }
    }
}
