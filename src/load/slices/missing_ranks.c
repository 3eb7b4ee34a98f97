#include "load/slices/missing_ranks.h"

#include "base/array.h"

#include <inttypes.h>

void warn_of_missing_ranks(struct profile *profile, int64_t world_size)
{
    int64_t found = 0;
    int64_t highest = -1;
    int64_t first_missing = 0;
    array_each (thread, &profile->thread_identities) {
        /* Count each rank once, and skip threads whose rank is only their file's position. */
        if (thread->rank <= highest || thread->file)
            continue;
        highest = thread->rank;
        found++;
        first_missing += highest == first_missing;
    }
    int64_t rank_count = world_size > highest ? world_size : highest + (highest < INT64_MAX);
    if (found < rank_count && 2 * found > rank_count)
        profile_warn_incomplete(profile,
                                "only %" PRId64 " of the run's %" PRId64
                                " ranks have a trace; rank %" PRId64 " has none",
                                found, rank_count, first_missing);
}
