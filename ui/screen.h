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

/* Opens the source pane if there is room and no other side pane. Closes it when there is no room,
 * unless the user opened it. */
void screen_update_source(struct browser *browser);

void screen_draw(struct browser *browser);
