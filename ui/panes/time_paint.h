/* Draws the timeline pane: a title, the lanes, a sparkline, the range, an axis and a legend. */
#pragma once

#include "ui/panes/time_view.h"
#include "ui/term/paint.h"

struct time_layout {
    struct area area;
    int left;       /* the screen column where the cells start, after the labels */
    int lane_lines; /* the number of screen lines for lanes */
    int legend_lines;
};

/* These need time_view_open to have been called. */
int time_paint_wanted_height(const struct time_view *view);
struct time_layout time_paint_layout(const struct time_view *view, struct area area);

/* Call time_view_fill first, with the same `rows`. */
void time_paint(const struct time_view *view, const struct view *rows, struct time_layout layout);
