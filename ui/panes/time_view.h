/* The timeline pane's cursor and visible range, and the data that is cached to draw it. */
#pragma once

#include "present/time_legend.h"
#include "ui/term/scroll.h"
#include "view/time_axis.h"
#include "view/time_grid.h"
#include "view/view.h"

struct time_view {
    struct timeline_naming naming;
    struct time_range window; /* the visible range; a `to` of 0 stands for the whole run */
    int64_t cursor_time;      /* the time at the cursor */
    uint32_t lane;            /* the lane at the cursor */
    bool scrolls_lanes;       /* if the lanes do not fit, scroll them instead of merging */
    struct scroll scroll;

    /* These are caches. All but the legend are dropped before the rows are freed. */
    struct timeline *timeline;
    const struct row *row; /* the selected row, whose cells are highlighted */
    bool *marks;           /* by slot: whether it belongs to that row */
    struct time_grid grid;
    struct time_grid all_lanes_grid; /* for the sparkline, if `grid` has only some lanes */
    struct time_legend legend;
};

/* Returns the timeline. If there is none, makes it and moves the window and the cursor into it. */
const struct timeline *time_view_open(struct time_view *view, struct study *study);

/* Fills the grid for this size, unless it is up to date. `marked` is the row of `rows` whose cells
 * are highlighted. Call time_view_open first. */
void time_view_fill(struct time_view *view, const struct view *rows, const struct row *marked,
                    uint32_t columns, uint32_t lines);

/* Changes which frame or activity the cells are named after. The grid must be filled again. */
void time_view_set_naming(struct time_view *view, struct timeline_naming naming);
void time_view_drop_caches(struct time_view *view);

/* The functions below need a filled grid. */

static inline struct time_axis time_view_axis(const struct time_view *view)
{
    return (struct time_axis){view->window, view->grid.axis.columns};
}

static inline uint32_t time_view_column(const struct time_view *view)
{
    return axis_column_at(time_view_axis(view), view->cursor_time);
}

static inline struct time_cell time_view_cell(const struct time_view *view)
{
    return time_grid_cell(&view->grid, time_grid_band(&view->grid, view->lane),
                          time_view_column(view));
}

/* Moves the cursor to this column. */
void time_view_point_at(struct time_view *view, uint32_t column);
/* Moves the cursor sideways. At an edge, the window scrolls. */
void time_view_step(struct time_view *view, int columns);
/* Moves the cursor up or down by one screen line, which is a band of one or more lanes. */
void time_view_move_band(struct time_view *view, bool down);
void time_view_zoom(struct time_view *view, bool in);
