/* The source of the selected row, with each line's cost in the margin. */
#pragma once

#include "ui/browser.h"

void source_toggle(struct browser *browser);
/* Opens the pane without the focus, and only if some of the program's source can be found. */
void source_open_automatically(struct browser *browser);
/* Steps from the row's definition through its call sites. */
void source_next_call_site(struct browser *browser);
void source_edit(struct browser *browser);
