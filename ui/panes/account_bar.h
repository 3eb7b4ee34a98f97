/* Draws how the workers' time divides into compute, imbalance, I/O and so on, as one stacked bar
 * with a legend. */
#pragma once

#include "ui/browser.h"

/* Returns how many lines of `room` the bar and its legend want, or 0 if there are fewer than two
 * parts. While there is no summary, it returns the usual height. */
int account_bar_height(const struct browser *browser, struct area room);
void account_bar_draw(const struct browser *browser, struct area area);
