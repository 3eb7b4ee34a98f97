/* The lines at the bottom: the selected row or a message, and the main keys or a prompt. */
#pragma once

#include "ui/browser.h"

int footer_min_height(const struct browser *browser);

/* Draws the footer. A message or a prompt's list may take up to `max_lines`, and then covers the
 * panes. Returns the screen column of the prompt's cursor, or 0 without a prompt. */
int footer_draw(struct browser *browser, int max_lines);
