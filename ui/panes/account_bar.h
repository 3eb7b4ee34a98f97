/* The account of the run as one bar, with its legend. */
#pragma once

#include "ui/browser.h"

int account_bar_height(const struct browser *browser, struct area room);
void account_bar_draw(const struct browser *browser, struct area area);
