/* A timeline as cells: a band of lanes by a column of time, each with what filled most of it. */
#pragma once

#include "view/time_axis.h"
#include "view/timeline.h"

struct time_cell {
    uint32_t slot; /* the chief one of that name; TOTAL_SLOT where nothing went on */
    /* Fractions of the cell: with that name, with any, and in marked slots. */
    float named, busy, marked;
    bool is_marked; /* most of that name's time is */
};

struct time_grid {
    /* Set by the caller. */
    struct time_axis axis;
    uint32_t first_lane, lane_count;
    uint32_t bands;    /* from 1 to the lanes */
    const bool *marks; /* by slot, or NULL */
    bool reads_all;    /* or else a few threads of a wide band, and some moments of a full cell */

    struct time_cell *cells; /* band after band */
    double *marked;          /* by column: the fraction of all the threads' time */
    bool is_estimate;
};

void time_grid_fill(struct time_grid *grid, const struct timeline *timeline);
void time_grid_free(struct time_grid *grid);

/* A band's first lane; for the band past the last, the end of the lanes. */
static inline uint32_t time_grid_lane(const struct time_grid *grid, uint32_t band)
{
    return grid->first_lane + (uint32_t)((uint64_t)grid->lane_count * band / grid->bands);
}

/* Of one of its lanes. */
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
