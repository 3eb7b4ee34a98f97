/* The current view as a flame graph, hanging from its root at the top. */
#pragma once

#include "ui/browser.h"

void flame_toggle(struct browser *browser);
bool flame_is_open(const struct browser *browser);
