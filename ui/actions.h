/* Dispatches an action or a click to the code that handles it. */
#pragma once

#include "ui/browser.h"

/* Returns NULL if the action applies to this profile and screen, or else a sentence on why not. */
const char *action_why_not(struct browser *browser, enum action action);

void act(struct browser *browser, enum action action);
void act_on_mouse(struct browser *browser, struct event event);
