#include "ui/overview.h"

#include "present/finding_words.h"
#include "study/threads/spread.h"
#include "ui/browser.h"
#include "ui/find.h"
#include "ui/navigate.h"
#include "ui/pane.h"
#include "ui/panes/findings_list.h"
#include "ui/summary_cache.h"
#include "ui/tabs.h"
#include "ui/term/terminal.h"
#include "view/explore.h"
#include "view/walk.h"

void overview_open(struct browser *browser)
{
    panes_close(browser);
    find_end_search(browser);
    browser->overview.follows_finding = true;
    if (!tabs_select(browser, TAB_OVERVIEW))
        browser->focus = FOCUS_ROWS;
}

bool overview_finish_opening(struct browser *browser)
{
    if (!browser->overview.is_pending)
        return false;
    browser->overview.is_pending = false;
    terminal_begin_work();
    overview_open(browser);
    return true;
}

void overview_forget_rows(struct overview *overview)
{
    spread_free(overview->context.spreads);
    overview->context = (struct row_context){0};
}

static const struct finding *selected_finding(const struct browser *browser)
{
    const struct summary *summary =
        browser->tab == TAB_OVERVIEW ? summary_cache_get(browser) : NULL;
    return summary && browser->overview.follows_finding &&
                   browser->overview.finding < summary->findings.count
               ? &summary->findings.items[browser->overview.finding]
               : NULL;
}

static struct row *row_of_finding(const struct browser *browser, const struct finding *finding)
{
    return explore_top_row_named(browser->tabs[TAB_OVERVIEW].view,
                                 finding_words(browser->summary_cache.summary, finding).name);
}

void overview_follow_finding(struct browser *browser)
{
    struct overview *overview = &browser->overview;
    const struct summary *summary =
        browser->tab == TAB_OVERVIEW ? summary_cache_get(browser) : NULL;
    if (!summary)
        return;
    overview->finding = overview->finding < summary->findings.count ? overview->finding : 0;
    overview->follows_finding |= browser->focus == FOCUS_FINDINGS;
    if (!selected_finding(browser))
        return;
    struct tab *tab = current_tab(browser);
    struct row *row = row_of_finding(browser, selected_finding(browser));
    tab->cursor = row ? row : walk_first(tab->view);
}

const struct finding *overview_followed_finding(const struct browser *browser)
{
    const struct finding *finding = selected_finding(browser);
    return finding && row_of_finding(browser, finding) ? finding : NULL;
}

/* A finding about waiting or a library names the calling procedure, so only that procedure's
 * inclusive cost contains the cost of the finding. */
enum side overview_side(const struct browser *browser)
{
    const struct finding *finding = overview_followed_finding(browser);
    return finding && finding->evidence.kind != EVIDENCE_SPREAD &&
                   finding->evidence.kind != EVIDENCE_LINES &&
                   finding->evidence.kind != EVIDENCE_CALLS
               ? INCLUSIVE
               : EXCLUSIVE;
}

/* Enter, Right and the toggle show the procedure in the tree, and Left does nothing. Any other move
 * stops following the finding, and returns false so that the caller moves the cursor. */
static bool act_in_procedure_list(struct browser *browser, enum action action)
{
    browser->has_chosen_row = true;
    if (action == ACTION_ENTER || action == ACTION_RIGHT || action == ACTION_TOGGLE)
        return navigate_act(browser, ACTION_TREE_VIEW);
    browser->overview.follows_finding &= action == ACTION_LEFT;
    return action == ACTION_LEFT;
}

bool overview_act(struct browser *browser, enum action action)
{
    if (browser->focus == FOCUS_FINDINGS && findings_list_act(browser, action))
        return true;
    if (action_follows_focus(action))
        return act_in_procedure_list(browser, action);
    switch (action) {
    case ACTION_SEARCH:
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        pane_close(browser, &browser->side_pane);
        browser->overview.follows_finding = false;
        browser->focus = FOCUS_ROWS;
        return false;
    case ACTION_FLAME:
    case ACTION_HOT_PATH:
    case ACTION_OPEN_ALL:
    case ACTION_CLOSE_ALL:
    case ACTION_FILTER:
        navigate_act(browser, ACTION_TREE_VIEW);
        break;
    case ACTION_ZOOM:
        browser->has_chosen_row = true;
        navigate_act(browser, ACTION_FLAT_VIEW);
        break;
    case ACTION_SORT_LEFT:
    case ACTION_SORT_RIGHT:
    case ACTION_REVERSE:
    case ACTION_COLUMNS_LEFT:
    case ACTION_COLUMNS_RIGHT:
    case ACTION_DERIVE:
    case ACTION_IMBALANCE:
        navigate_act(browser, ACTION_FLAT_VIEW);
        break;
    default:
        return false;
    }
    /* If the view could not be made, a message says why, and the action ends here. */
    return in_overview(browser);
}
