/* The timeline under the rows, which follow the range that is chosen in it. */
#pragma once

#include "ui/browser.h"

void timeline_toggle(struct browser *browser);
/* For the timeline's own keys while it is closed. */
void timeline_explain_key(struct browser *browser);

/* Opens it, or leaves it open, named as asked. */
void timeline_show(struct browser *browser, bool by_activity);
