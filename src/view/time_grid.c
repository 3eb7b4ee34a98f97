#include "view/time_grid.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/memory.h"
#include "view/time_pieces.h"

#include <stdlib.h>

enum { MAX_THREADS_PER_BAND = 8, PROBES_PER_CELL = 32 };

/* The state of time_grid_fill. */
struct filler {
    struct time_grid *grid;
    const struct timeline *timeline;
    struct time_pieces pieces;
    /* The time in the current cell, by label and by slot. Both are all zero between cells. */
    ARRAY(double) by_label;
    double *by_slot;
};

static double *label_time_entry(struct filler *filler, uint32_t slot)
{
    uint32_t label = timeline_name_at(filler->timeline, slot).label;
    array_extend(&filler->by_label, (size_t)label + 1);
    return &filler->by_label.items[label];
}

/* Sums up the pieces of one cell. `cell_time` is the column's length times the number of threads
 * that were read. */
static struct time_cell make_cell(struct filler *filler, struct ids pieces, double cell_time)
{
    if (!pieces.count)
        return (struct time_cell){0};
    const struct time_piece *all = filler->pieces.list.items;
    double busy = 0;
    for (uint32_t i = 0; i < pieces.count; i++) {
        struct time_piece piece = all[pieces.at[i]];
        *label_time_entry(filler, piece.slot) += piece.length;
        filler->by_slot[piece.slot] += piece.length;
        busy += piece.length;
    }
    uint32_t longest_slot = TOTAL_SLOT;
    double max_label_time = 0;
    for (uint32_t i = 0; i < pieces.count; i++) {
        uint32_t slot = all[pieces.at[i]].slot;
        double label_time = *label_time_entry(filler, slot);
        if (label_time > max_label_time ||
            (label_time == max_label_time &&
             filler->by_slot[slot] > filler->by_slot[longest_slot])) {
            longest_slot = slot;
            max_label_time = label_time;
        }
    }
    uint32_t label = timeline_name_at(filler->timeline, longest_slot).label;
    double marked = 0;
    double marked_label_time = 0;
    for (uint32_t i = 0; i < pieces.count; i++) {
        struct time_piece piece = all[pieces.at[i]];
        if (filler->grid->marks && filler->grid->marks[piece.slot]) {
            marked += piece.length;
            if (timeline_name_at(filler->timeline, piece.slot).label == label)
                marked_label_time += piece.length;
        }
        *label_time_entry(filler, piece.slot) = filler->by_slot[piece.slot] = 0;
    }
    return (struct time_cell){longest_slot, (float)(max_label_time / cell_time),
                              (float)(busy / cell_time), (float)(marked / cell_time),
                              marked > 0 && marked_label_time >= max_label_time / 2};
}

static struct ids threads_between(const struct timeline *timeline, uint32_t lane, uint32_t end)
{
    const struct buckets *threads = &timeline->threads;
    return (struct ids){threads->ids + threads->first[lane],
                        threads->first[end] - threads->first[lane]};
}

/* Replaces the filler's pieces with those of the threads, or of a sample of them. Returns how many
 * threads were read. */
static uint32_t read_band(struct filler *filler, struct ids threads)
{
    const struct time_grid *grid = filler->grid;
    uint32_t count = grid->reads_all || threads.count < MAX_THREADS_PER_BAND ? threads.count
                                                                             : MAX_THREADS_PER_BAND;
    filler->pieces.list.count = 0;
    filler->pieces.are_estimates |= count < threads.count;
    for (uint32_t i = 0; i < count; i++) {
        /* Sample one thread from each group, at varying offsets. With a fixed offset, every sample
         * might be thread 0 of a rank. */
        uint32_t first = (uint32_t)((uint64_t)threads.count * i / count);
        uint32_t end = (uint32_t)((uint64_t)threads.count * (i + 1) / count);
        time_pieces_add(&filler->pieces, filler->timeline, threads.at[first + i % (end - first)],
                        grid->axis, grid->reads_all ? EVERY_RECORD : PROBES_PER_CELL / count);
    }
    return count;
}

static void fill_band(struct filler *filler, uint32_t band)
{
    struct time_grid *grid = filler->grid;
    const struct timeline *timeline = filler->timeline;
    struct ids threads =
        threads_between(timeline, time_grid_lane(grid, band), time_grid_lane(grid, band + 1));
    double share_of_threads =
        (double)threads.count /
        threads_between(timeline, grid->first_lane, time_grid_lane(grid, grid->bands)).count;
    uint32_t read_thread_count = read_band(filler, threads);
    struct buckets columns = buckets_by(&filler->pieces.list, column, grid->axis.columns);
    for (uint32_t column = 0; column < grid->axis.columns; column++) {
        struct time_range when = axis_column_range(grid->axis, column);
        struct time_cell cell = make_cell(filler, buckets_get(&columns, column),
                                          (double)(when.to - when.from) * read_thread_count);
        grid->cells[(size_t)band * grid->axis.columns + column] = cell;
        grid->marked_fractions[column] += share_of_threads * cell.marked_fraction;
    }
    buckets_free(&columns);
}

void time_grid_fill(struct time_grid *grid, const struct timeline *timeline)
{
    grid->cells = allocate((size_t)grid->bands * grid->axis.columns, sizeof *grid->cells);
    grid->marked_fractions = allocate(grid->axis.columns, sizeof *grid->marked_fractions);
    struct filler filler = {
        grid, timeline, .by_slot = allocate(timeline->run->profile->tree.count, sizeof(double))};
    /* The files may have changed since the last drawing, so let the reader check them again. */
    timeline->times->reader->scan(timeline->times->state, false, &(struct time_extent){0}, NULL,
                                  timeline->run->context->error);
    for (uint32_t band = 0; band < grid->bands; band++)
        fill_band(&filler, band);
    grid->is_estimate = filler.pieces.are_estimates;
    array_free(&filler.pieces.list);
    array_free(&filler.by_label);
    free(filler.by_slot);
}

void time_grid_free(struct time_grid *grid)
{
    free(grid->cells);
    free(grid->marked_fractions);
    grid->cells = NULL;
    grid->marked_fractions = NULL;
}
