/* Everything that can be shown besides the table, and the actions that open it. */
#pragma once

#include "ui/browser.h"

extern const struct pane flame_pane;
void flame_toggle(struct browser *browser);

void source_toggle(struct browser *browser);
void source_next_place(struct browser *browser);
void source_edit(struct browser *browser);

void threads_toggle(struct browser *browser);
void chooser_open(struct browser *browser);
void details_open(struct browser *browser);
void help_open(struct browser *browser);
