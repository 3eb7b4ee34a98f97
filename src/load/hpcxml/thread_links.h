/* Matches the columns of the per-thread files with those of the profile. */
#pragma once

#include "base/array.h"
#include "load/hpcxml/tables.h"
#include "model/values.h"

struct thread_link {
    uint32_t column;
    const struct thread_column *source;
};

typedef ARRAY(struct thread_link) thread_link_list;

/* Links at most one per-thread column to each column of the profile. Only the first set of
 * .metric-db files is used. A metric is marked `no_threads` if one of its stored columns has no
 * match, or several. */
thread_link_list thread_links_find(const struct tables *tables, struct profile *profile);

/* Warns and returns false if sums[column], the sum of the threads' totals, differs from the
 * profile's total. An exclusive column, or one whose total is 0, is not checked. */
bool check_thread_totals(struct profile *profile, uint32_t column, const double *sums);

/* The total has only inclusive cells. */
static inline bool slot_has_column(uint32_t slot, uint32_t column)
{
    return slot != TOTAL_SLOT || column_side(column) == INCLUSIVE;
}
