#include "ui/focus.h"

#include "ui/browser.h"
#include "ui/panes/findings_list.h"
#include "ui/panes/procedure_list.h"
#include "ui/screen.h"
#include "ui/table.h"

static enum focus next_visible_pane(const struct browser *browser, bool forward)
{
    struct screen_layout layout = screen_lay_out(browser);
    enum focus focus = browser->focus;
    do
        focus = (focus + (forward ? 1 : FOCUS_COUNT - 1)) % FOCUS_COUNT;
    while (focus != browser->focus && layout.panes[focus].height <= 0);
    return focus;
}

bool focus_can_step(const struct browser *browser)
{
    return next_visible_pane(browser, true) != browser->focus;
}

bool focus_step(struct browser *browser, bool forward)
{
    enum focus old = browser->focus;
    browser->focus = next_visible_pane(browser, forward);
    return browser->focus != old;
}

void focus_leave_side(struct browser *browser)
{
    if (browser->focus == FOCUS_SIDE)
        browser->focus =
            in_overview(browser) && browser->overview.follows_finding ? FOCUS_FINDINGS : FOCUS_ROWS;
}

const struct pane_guide *focus_guide(const struct browser *browser)
{
    const struct pane *pane = browser->overlay               ? browser->overlay
                              : browser->focus == FOCUS_SIDE ? browser->side_pane
                                                             : browser->main_pane;
    return pane                               ? pane->methods->guide
           : browser->focus == FOCUS_FINDINGS ? &findings_guide
           : in_overview(browser)             ? &procedures_guide
                                              : &table_guide;
}
