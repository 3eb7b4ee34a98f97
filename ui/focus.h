/* Which pane receives the arrow keys. */
#pragma once

#include "ui/pane.h"

/* These are in the order in which Tab visits them. Only the overview has the findings. FOCUS_ROWS
 * is the table, the main pane or the overview's list of procedures. */
enum focus { FOCUS_FINDINGS, FOCUS_ROWS, FOCUS_SIDE, FOCUS_COUNT };

/* Moves the focus to the next or previous visible pane. Returns false if there is no other. */
bool focus_step(struct browser *browser, bool forward);
/* Whether there is another visible pane to move the focus to. */
bool focus_can_step(const struct browser *browser);
/* If the side pane has the focus, gives it back to the rows. In the overview it goes to the
 * findings instead, unless the user has picked a procedure since selecting a finding. */
void focus_leave_side(struct browser *browser);

/* Returns the help text and key hints of the pane that receives the arrows, which may be an
 * overlay. */
const struct pane_guide *focus_guide(const struct browser *browser);
