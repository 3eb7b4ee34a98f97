/* Which column of the per-thread files belongs in which column of the profile. */
#pragma once

#include "base/array.h"
#include "load/hpcxml/tables.h"
#include "model/values.h"

struct thread_link {
    uint32_t column;
    const struct thread_column *source;
};

typedef ARRAY(struct thread_link) thread_link_list;

/* Links the thread columns that share the first one's files, each column of the profile once, and
 * marks the metrics that get nothing from them as `no_threads`. */
thread_link_list thread_links_find(const struct tables *tables, struct profile *profile);

/* Whether the threads' totals in a column, added up in `sums`, make the profile's. Warns if not. */
bool thread_sums_check(struct profile *profile, uint32_t column, const double *sums);

/* The total has only inclusive cells. */
static inline bool slot_takes(uint32_t slot, uint32_t column)
{
    return slot != TOTAL_SLOT || column_side(column) == INCLUSIVE;
}
