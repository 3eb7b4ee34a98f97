/* A timeline as a grid. Each cell covers a band of lanes and a column of time, and has the name
 * that took most of that time. */
#pragma once

#include "view/time_axis.h"
#include "view/timeline.h"

struct time_cell {
    uint32_t slot; /* the longest slot with that name, or TOTAL_SLOT if nothing ran */
    /* The fractions of the cell that were spent under that name, any name, and marked slots. */
    float named, busy, marked;
    bool is_marked; /* whether most of that name's time is in marked slots */
};

struct time_grid {
    /* Set by the caller. */
    struct time_axis axis;
    uint32_t first_lane, lane_count;
    uint32_t bands;    /* from 1 to lane_count */
    const bool *marks; /* by slot, or NULL */
    bool reads_all;    /* if false, a wide band's threads and a full cell's records are sampled */

    struct time_cell *cells; /* band after band */
    double *marked;          /* by column: the marked fraction of all the threads' time */
    bool is_estimate;
};

void time_grid_fill(struct time_grid *grid, const struct timeline *timeline);
void time_grid_free(struct time_grid *grid);

/* Returns a band's first lane. For the band past the last, returns the end of the lanes. */
static inline uint32_t time_grid_lane(const struct time_grid *grid, uint32_t band)
{
    return grid->first_lane + (uint32_t)((uint64_t)grid->lane_count * band / grid->bands);
}

/* Returns the band that holds a lane. */
static inline uint32_t time_grid_band(const struct time_grid *grid, uint32_t lane)
{
    return (uint32_t)((((uint64_t)lane - grid->first_lane + 1) * grid->bands - 1) /
                      grid->lane_count);
}

static inline struct time_cell time_grid_cell(const struct time_grid *grid, uint32_t band,
                                              uint32_t column)
{
    return grid->cells[(size_t)band * grid->axis.columns + column];
}
