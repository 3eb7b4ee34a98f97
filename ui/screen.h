/* Divides the screen among the header, the panes and the footer, and draws them. */
#pragma once

#include "ui/focus.h"

struct screen_layout {
    struct area panes[FOCUS_COUNT]; /* by enum focus; a pane of height 0 is not shown */
    /* The overview's bar at the top, and its call path at the bottom. */
    struct area account, context;
};

/* Divides the lines that the header and the footer left free when they were last drawn. */
struct screen_layout screen_lay_out(const struct browser *browser);

/* Opens the source pane if there is room, no other side pane, and source to show. Outside the
 * overview, the pane stays closed in a series, beside the flame graph, and after the user has
 * closed it. Closes a pane that opened this way once it would no longer open. */
void screen_update_source(struct browser *browser);

void screen_draw(struct browser *browser);
