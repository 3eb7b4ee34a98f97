#include "ui/panes/time_view.h"

#include "model/time/range.h"
#include "model/time/times.h"
#include "view/time_axis.h"
#include "view/time_grid.h"
#include "view/time_rows.h"
#include "view/timeline.h"

#include <stdlib.h>

static void forget_cells(struct time_view *view)
{
    time_grid_free(&view->grid);
    time_grid_free(&view->all_lanes_grid);
}

const struct timeline *time_view_open(struct time_view *view, struct study *study)
{
    if (view->timeline)
        return view->timeline;
    view->timeline = timeline_new(&study->runs[THIS_RUN], view->naming, false);
    view->window = timeline_clip_range(view->timeline, view->window.to ? view->window : ALL_TIME);
    if (!time_contains(view->window, view->cursor_time))
        view->cursor_time = view->window.from;
    if (view->lane >= timeline_count_lanes(view->timeline))
        view->lane = 0;
    return view->timeline;
}

static bool has_same_geometry(const struct time_grid *a, const struct time_grid *b)
{
    return a->axis.range.from == b->axis.range.from && a->axis.range.to == b->axis.range.to &&
           a->axis.columns == b->axis.columns && a->first_lane == b->first_lane &&
           a->lane_count == b->lane_count && a->bands == b->bands;
}

/* Makes the grid a filled copy of `wanted`, unless it is one already. Returns whether it changed.
 */
static bool refill(struct time_grid *grid, struct time_grid wanted, const struct timeline *timeline)
{
    if (grid->cells && has_same_geometry(grid, &wanted))
        return false;
    time_grid_free(grid);
    *grid = wanted;
    time_grid_fill(grid, timeline);
    return true;
}

void time_view_fill(struct time_view *view, const struct view *rows, const struct row *marked,
                    uint32_t columns, uint32_t lines)
{
    if (!view->marks || marked != view->row) {
        free(view->marks);
        view->marks = time_rows_mark_slots(rows, marked);
        view->row = marked;
        forget_cells(view);
    }
    uint32_t lanes = timeline_count_lanes(view->timeline);
    struct time_grid wanted = {
        {view->window, columns}, 0, lanes, lanes < lines ? lanes : lines, .marks = view->marks};
    if (view->scrolls_lanes && lanes > lines) {
        refill(&view->all_lanes_grid, wanted, view->timeline);
        scroll_fit(&view->scroll, (int)lanes, (int)lines);
        scroll_to(&view->scroll, (int)view->lane, 1);
        wanted.first_lane = (uint32_t)view->scroll.first;
        wanted.lane_count = lines;
    } else {
        time_grid_free(&view->all_lanes_grid);
    }
    if (refill(&view->grid, wanted, view->timeline))
        time_legend_update(&view->legend, view->timeline, &view->grid);
}

void time_view_set_naming(struct time_view *view, struct timeline_naming naming)
{
    if (naming.by_activity != view->naming.by_activity)
        time_legend_free(&view->legend);
    view->naming = naming;
    timeline_set_naming(view->timeline, naming);
    forget_cells(view);
}

void time_view_drop_caches(struct time_view *view)
{
    /* A window that shows the whole run keeps doing so as the run grows. */
    if (view->timeline && !view->window.from && view->window.to >= view->timeline->extent.length)
        view->window.to = 0;
    forget_cells(view);
    timeline_free(view->timeline);
    free(view->marks);
    view->timeline = NULL;
    view->marks = NULL;
    view->row = NULL;
}

void time_view_point_at(struct time_view *view, uint32_t column)
{
    struct time_range when = axis_column_range(time_view_axis(view), column);
    view->cursor_time = when.from + (when.to - when.from) / 2;
}

void time_view_step(struct time_view *view, int columns)
{
    struct time_axis axis = time_view_axis(view);
    int next = (int)time_view_column(view) + columns;
    if (next < 0 || next >= (int)axis.columns) {
        view->window =
            axis_moved(axis, columns * ((int)axis.columns / 2), view->timeline->extent.length);
        next = (int)time_view_column(view) + columns;
    }
    if (next >= 0 && next < (int)axis.columns)
        time_view_point_at(view, (uint32_t)next);
}

void time_view_move_band(struct time_view *view, bool down)
{
    const struct time_grid *grid = &view->grid;
    uint32_t band = time_grid_band(grid, view->lane);
    uint32_t next = down ? time_grid_lane(grid, band + 1) : time_grid_lane(grid, band) - 1;
    if (next < timeline_count_lanes(view->timeline))
        view->lane = next;
}

void time_view_zoom(struct time_view *view, bool in)
{
    view->window = axis_zoomed(time_view_axis(view), view->cursor_time, in ? 0.5 : 2,
                               view->timeline->extent.length);
}
