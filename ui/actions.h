/* Hands an action or a click to whatever it is meant for. */
#pragma once

#include "ui/browser.h"

void act(struct browser *browser, enum action action);
void act_on_mouse(struct browser *browser, struct event event);
