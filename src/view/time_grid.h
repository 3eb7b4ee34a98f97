/* A timeline as a grid. Each cell covers a *band*, which is a group of adjacent lanes, and a column
 * of time. It shows the procedure or activity that took most of that time, which is the cell's
 * label. */
#pragma once

#include "view/time_axis.h"
#include "view/timeline.h"

struct time_cell {
    uint32_t slot; /* the slot with most time under the label, or TOTAL_SLOT if nothing ran */
    /* The fractions of the cell's time that were spent under its label, under any label, and in
     * marked slots. */
    float label_fraction, busy_fraction, marked_fraction;
    bool is_marked; /* whether at least half of the label's time is in marked slots */
};

struct time_grid {
    /* Set by the caller. */
    struct time_axis axis;
    uint32_t first_lane, lane_count;
    uint32_t bands;    /* from 1 to lane_count */
    const bool *marks; /* by slot: whether to highlight it; may be NULL */
    /* If false, only a sample is read where a band has many threads or a cell has many records. */
    bool reads_all;

    /* Set by time_grid_fill. */
    struct time_cell *cells;  /* band after band */
    double *marked_fractions; /* by column: the fraction of all bands' time in marked slots */
    bool is_estimate;         /* only a sample was read somewhere */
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
