#include "load/events/slice_times.h"

#include "base/array.h"

/* The earliest start other than 0, or else 0. */
static int64_t first_real_start(const struct event_file *file)
{
    int64_t first = INT64_MAX;
    array_each (track, &file->tracks)
        array_each (slice, &track->slices)
            first = slice->start && slice->start < first ? slice->start : first;
    return first == INT64_MAX ? 0 : first;
}

static bool has_slice_from_zero(const struct event_file *file)
{
    array_each (track, &file->tracks)
        array_each (slice, &track->slices)
            if (!slice->start && slice->end)
                return true;
    return false;
}

/* Some tracers write a lost timestamp as 0, which may be decades before the other events. If such a
 * slice has no duration, it moves to the first real start and still counts as a call. Otherwise it
 * is dropped. */
static void repair_lost_times(struct event_file *file)
{
    const int64_t day = (int64_t)24 * 3600 * NANOSECONDS_PER_SECOND;
    int64_t first = first_real_start(file);
    /* A start of 0 may be real, since many traces count from there. It is taken as lost if all
     * other starts are over a day later, or in a PyTorch trace in which no slice from 0 has a
     * length. */
    bool zero_is_lost = first > day || (first > 0 && file->producer == PRODUCER_PYTORCH &&
                                        !has_slice_from_zero(file));
    if (!zero_is_lost)
        return;
    array_each (track, &file->tracks) {
        size_t kept = 0;
        array_each (slice, &track->slices) {
            if (!slice->start && !slice->end)
                slice->start = slice->end = first;
            if (slice->start)
                track->slices.items[kept++] = *slice;
        }
        file->missing_start_count += track->slices.count - kept;
        track->slices.count = kept;
    }
}

struct time_range slice_times_correct(struct event_file *file)
{
    repair_lost_times(file);
    struct time_range range = {INT64_MAX, INT64_MIN};
    array_each (track, &file->tracks) {
        array_each (slice, &track->slices) {
            slice->start += file->time_offset;
            slice->end += file->time_offset;
            range.from = slice->start < range.from ? slice->start : range.from;
            range.to = slice->end > range.to ? slice->end : range.to;
        }
    }
    return range;
}
