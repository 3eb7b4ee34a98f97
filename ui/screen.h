/* Divides the screen among the header, the panes and the footer, and draws them. */
#pragma once

#include "ui/focus.h"

struct screen_layout {
    struct area panes[FOCUS_COUNT]; /* a pane of height 0 is not shown */
    /* The overview's bar at the top, and its call path at the bottom. */
    struct area account, context;
};

/* Divides the lines that the header and the footer left free when they were last drawn. */
struct screen_layout screen_lay_out(const struct browser *browser);

/* Opens the source pane if there is room, no other side pane, and source to show. Beside a table it
 * does not open in a series, or after the user has closed it. A pane that opened this way is closed
 * again once it would no longer open. */
void screen_update_source(struct browser *browser);

void screen_draw(struct browser *browser);
