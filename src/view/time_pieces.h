/* What a thread did in each column of an axis. A column with many records is sampled, so the work
 * depends on the number of columns and not on the length of the trace. */
#pragma once

#include "base/array.h"
#include "view/time_axis.h"
#include "view/timeline.h"

enum { EVERY_RECORD = 0 };

/* Some time that a thread spent in one slot within one column. */
struct time_piece {
    uint32_t column, slot;
    double length; /* in nanoseconds */
};

struct time_pieces {
    ARRAY(struct time_piece) list;
    bool are_estimates;
};

/* Adds a thread's pieces, except idle ones. `probes` is the number of moments to sample in a column
 * that has many records, or EVERY_RECORD to read them all. */
void time_pieces_add(struct time_pieces *pieces, const struct timeline *timeline, uint32_t thread,
                     struct time_axis axis, uint32_t probes);
