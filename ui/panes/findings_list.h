/* The overview's list of findings, with the summary's notes after them. */
#pragma once

#include "ui/browser.h"

extern const struct pane_guide findings_guide;

/* Returns the lines that the list wants, with its title. */
int findings_list_height(const struct browser *browser, int width, int max_height);
void findings_list_draw(struct browser *browser, struct area area);
/* Returns whether it handled the action. */
bool findings_list_act(struct browser *browser, enum action action);
