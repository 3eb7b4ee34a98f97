/* The timeline under the rows, which follow the range that is chosen in it. */
#pragma once

#include "ui/browser.h"

void timeline_toggle(struct browser *browser);
bool timeline_is_open(const struct browser *browser);
/* While it is open: sets the range, the grouping and the depth to those that it shows. */
void timeline_describe(struct browser *browser, struct request *request, uint32_t *depth);

/* Opens it, or leaves it open, named as asked. */
void timeline_show(struct browser *browser, bool by_activity);
