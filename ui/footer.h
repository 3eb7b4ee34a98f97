/* The lines at the bottom: the selected row or a message, and the main keys or a prompt. */
#pragma once

#include "ui/browser.h"

int footer_usual_height(const struct browser *browser);

/* A message or a prompt's list may take more lines, and then covers the panes. Returns the column
 * of the prompt's cursor. */
int footer_draw(struct browser *browser, int most_lines);
