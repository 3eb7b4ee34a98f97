#include "view/time_pieces.h"

#include "base/array.h"
#include "model/time/range.h"
#include "model/time/times.h"

#include <math.h>

/* A probe is a binary search, which costs about as much as reading this many records. */
enum { RECORDS_PER_PROBE = 8 };

/* The spans from `first` up to `end` may overlap the column. */
struct column {
    uint32_t number;
    struct time_range when;
    size_t first, end;
};

static void add_piece(struct time_pieces *pieces, uint32_t column, uint32_t slot, double length)
{
    if (slot != TOTAL_SLOT && length > 0)
        array_push(&pieces->list, (struct time_piece){column, slot, length});
}

static void add_every_span(struct time_pieces *pieces, const struct track *track,
                           struct column column)
{
    for (size_t at = column.first; at < column.end; at++) {
        struct time_span span = track_at(track, at);
        add_piece(pieces, column.number, span.slot, (double)time_overlap(span.when, column.when));
    }
}

/* Samples the column at `probes` moments. Evenly spaced probes could alias with a periodic loop in
 * the program, so each is shifted by a multiple of the golden ratio. */
static void add_probes(struct time_pieces *pieces, const struct track *track, struct column column,
                       uint32_t probes)
{
    const double golden_ratio = 0.6180339887498949;
    double time_per_probe = (double)(column.when.to - column.when.from) / probes;
    double first_multiple = (double)(column.number + track->thread) * probes;
    size_t at = column.first;
    for (uint32_t probe = 0; probe < probes; probe++) {
        double shift = (first_multiple + probe) * golden_ratio;
        int64_t moment =
            column.when.from + (int64_t)(time_per_probe * (probe + shift - floor(shift)));
        at = track_seek(track, at, column.end - 1, moment);
        struct time_span span = track_at(track, at);
        if (time_contains(span.when, moment))
            add_piece(pieces, column.number, span.slot, time_per_probe);
    }
    pieces->are_estimates = true;
}

void time_pieces_add(struct time_pieces *pieces, const struct timeline *timeline, uint32_t thread,
                     struct time_axis axis, uint32_t probes)
{
    struct track track = timeline_track(timeline, thread);
    size_t next = track_seek(&track, 0, track.count, axis.range.from);
    for (uint32_t number = 0; number < axis.columns && next < track.count; number++) {
        struct column column = {number, axis_column_range(axis, number), .first = next};
        next = track_seek(&track, next, track.count, column.when.to);
        /* The first span that ends after the column may still begin in it. */
        column.end = next + (next < track.count);
        if (probes != EVERY_RECORD &&
            column.end - column.first > (size_t)probes * RECORDS_PER_PROBE)
            add_probes(pieces, &track, column, probes);
        else
            add_every_span(pieces, &track, column);
    }
}
