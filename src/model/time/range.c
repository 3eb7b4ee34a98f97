#include "model/time/range.h"

static int by_range_start(const void *left, const void *right)
{
    return COMPARE(((const struct time_range *)left)->from,
                   ((const struct time_range *)right)->from);
}

double time_ranges_merge(time_range_list *ranges)
{
    array_sort(ranges, by_range_start);
    size_t kept = 0;
    array_each (range, ranges) {
        if (kept && range->from <= ranges->items[kept - 1].to)
            ranges->items[kept - 1] = time_union(ranges->items[kept - 1], *range);
        else
            ranges->items[kept++] = *range;
    }
    ranges->count = kept;
    double length = 0;
    array_each (range, ranges)
        length += (double)(range->to - range->from);
    return length;
}
