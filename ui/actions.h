/* Dispatches an action or a click to the code that handles it. */
#pragma once

#include "ui/browser.h"

/* Returns NULL if the action is available for this profile and screen. Otherwise returns a sentence
 * that tells the user why it is not. */
const char *action_why_not(struct browser *browser, enum action action);

void act(struct browser *browser, enum action action);
void act_on_mouse(struct browser *browser, struct event event);
