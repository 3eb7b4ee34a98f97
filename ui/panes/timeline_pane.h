/* The timeline pane, under the table. A range of time that is chosen in it applies to the table's
 * rows. */
#pragma once

#include "ui/browser.h"

void timeline_toggle(struct browser *browser);
bool timeline_is_open(const struct browser *browser);
/* Stores the timeline's visible range and grouping in `request`. If the whole run is visible, the
 * request keeps its range. `depth` gets the stack depth that the user chose to show, or NO_ID.
 * The timeline must be open. */
void timeline_fill_request(struct browser *browser, struct request *request, uint32_t *depth);

/* Opens a new timeline in place of any side pane, with its cells named by activity or by procedure.
 * If the profile has no times, it says so instead. */
void timeline_show(struct browser *browser, bool by_activity);
