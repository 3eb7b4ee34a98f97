/* Hands an action or a click to whatever it is meant for. */
#pragma once

#include "ui/browser.h"

void act(struct browser *browser, enum action action);
void act_on_mouse(struct browser *browser, struct event event);

/* The innermost of what is open, or NULL for the plain table. */
const struct pane *front_pane(const struct browser *browser);
