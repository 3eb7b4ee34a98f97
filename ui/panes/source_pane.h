/* The source of the selected row, with each line's cost in the margin. */
#pragma once

#include "ui/browser.h"

void source_toggle(struct browser *browser);
/* Without the focus, and only if any of the program's source is at hand. */
void source_open_unasked(struct browser *browser);
void source_next_place(struct browser *browser);
void source_edit(struct browser *browser);
