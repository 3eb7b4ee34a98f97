/* Which pane the arrows act in. */
#pragma once

#include "ui/pane.h"

/* In the order in which Tab visits them. The findings are only in the overview. */
enum focus { FOCUS_FINDINGS, FOCUS_ROWS, FOCUS_SIDE, FOCUS_COUNT };

/* To the next or the previous pane that is on the screen. Returns false if there is no other. */
bool focus_step(struct browser *browser, bool forward);
bool focus_can_step(const struct browser *browser);
/* If the side pane has the focus, gives it to the first pane. */
void focus_leave_side(struct browser *browser);

/* Of the pane that gets the arrows, which may be one that covers the others. */
const struct pane_guide *focus_guide(const struct browser *browser);
