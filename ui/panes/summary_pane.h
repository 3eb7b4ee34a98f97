/* The summary, in place of the rows. */
#pragma once

#include "ui/browser.h"

void summary_toggle(struct browser *browser);
/* With this finding selected. */
void summary_open(struct browser *browser, uint32_t finding);
bool summary_is_open(const struct browser *browser);

/* The first finding in one line, for under the tree. */
void summary_draw_teaser(struct browser *browser, const struct summary *summary, int y);
