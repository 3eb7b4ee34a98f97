/* The overview's last lines: who calls the selected procedure, and which workers have it. */
#pragma once

#include "ui/browser.h"

int context_lines_height(const struct browser *browser);
void context_lines_draw(struct browser *browser, struct area area);

/* Computes the lines unless a key is waiting. Returns whether there is something new to draw. */
bool context_lines_make_while_idle(struct browser *browser);
