/* Draws how the workers' time divides into compute, imbalance, I/O and so on, as one stacked bar
 * with a legend. */
#pragma once

#include "ui/browser.h"

/* Returns the lines that the bar wants, or 0 if it has nothing to show. While there is no summary,
 * the usual height is reserved. */
int account_bar_height(const struct browser *browser, struct area room);
void account_bar_draw(const struct browser *browser, struct area area);
