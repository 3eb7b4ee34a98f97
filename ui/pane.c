#include "ui/pane.h"

#include "base/memory.h"
#include "ui/browser.h"
#include "ui/focus.h"

#include <stdlib.h>

static void forget_rows(const struct pane *pane)
{
    if (pane && pane->methods->forget_rows)
        pane->methods->forget_rows(pane->state);
}

void pane_open(struct browser *browser, struct pane **holder, const struct pane_methods *methods,
               void *state)
{
    pane_close(browser, holder);
    *holder = duplicate(&(struct pane){methods, state}, 1, sizeof **holder);
}

void pane_close(struct browser *browser, struct pane **holder)
{
    struct pane *pane = *holder;
    if (!pane)
        return;
    *holder = NULL;
    if (holder == &browser->side_pane) {
        browser->source.is_automatic = false;
        focus_leave_side(browser);
    }
    /* A click that is queued behind this key must not reach the freed state. */
    browser->targets.count = 0;
    forget_rows(pane);
    if (pane->methods->free)
        pane->methods->free(pane->state);
    free(pane);
}

void panes_close(struct browser *browser)
{
    pane_close(browser, &browser->overlay);
    pane_close(browser, &browser->side_pane);
    pane_close(browser, &browser->main_pane);
}

void panes_forget_rows(struct browser *browser)
{
    forget_rows(browser->overlay);
    forget_rows(browser->side_pane);
    forget_rows(browser->main_pane);
}

void *pane_state(const struct pane *pane, const struct pane_methods *methods)
{
    return pane && pane->methods == methods ? pane->state : NULL;
}

bool pane_act(const struct pane *pane, enum action action)
{
    return pane && pane->methods->act(pane->state, action);
}

void pane_toggle_side(struct browser *browser, const struct pane_methods *methods,
                      const void *state, size_t size)
{
    if (pane_state(browser->side_pane, methods)) {
        pane_close(browser, &browser->side_pane);
        return;
    }
    pane_open(browser, &browser->side_pane, methods, duplicate(state, 1, size));
    browser->focus = FOCUS_SIDE;
}
