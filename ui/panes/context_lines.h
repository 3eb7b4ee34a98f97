/* The overview's last lines: the selected procedure's costliest call path, and its cost by worker
 * or by run. */
#pragma once

#include "ui/browser.h"

int context_lines_height(const struct browser *browser);
void context_lines_draw(struct browser *browser, struct area area);

/* Computes the lines unless a key is waiting. Returns whether there is something new to draw. */
bool context_lines_make_while_idle(struct browser *browser);
