/* The source of the selected row, with each line's cost in the margin. */
#pragma once

#include "ui/browser.h"

/* Opens or closes the pane. A pane that opened automatically gets the focus instead of closing. */
void source_toggle(struct browser *browser);
/* Opens the pane without the focus, and only if some of the program's source can be found. */
void source_open_automatically(struct browser *browser);
/* Opens the pane at the row's next call site. After the last, it shows the row's definition. */
void source_next_call_site(struct browser *browser);
/* Runs the user's editor at the line that the pane shows, or would show if it were open. */
void source_edit(struct browser *browser);
