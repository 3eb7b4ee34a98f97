/* Ranges of time, in nanoseconds. */
#pragma once

#include "base/array.h"

enum { NANOSECONDS_PER_SECOND = 1000000000, NANOSECOND_DECIMALS = 9 };

/* A half-open range: it includes `from` but not `to`. */
struct time_range {
    int64_t from, to;
};

typedef ARRAY(struct time_range) time_range_list;

#define NO_TIME INT64_MIN
#define ALL_TIME ((struct time_range){0, INT64_MAX})

/* The intersection of two ranges. If they do not overlap, its `to` is not after its `from`. */
static inline struct time_range time_intersection(struct time_range a, struct time_range b)
{
    return (struct time_range){a.from > b.from ? a.from : b.from, a.to < b.to ? a.to : b.to};
}

/* The smallest range that holds both, including any gap between them. */
static inline struct time_range time_union(struct time_range a, struct time_range b)
{
    return (struct time_range){a.from < b.from ? a.from : b.from, a.to > b.to ? a.to : b.to};
}

/* The length of the intersection, or 0. */
static inline int64_t time_overlap(struct time_range a, struct time_range b)
{
    struct time_range common = time_intersection(a, b);
    return common.to > common.from ? common.to - common.from : 0;
}

static inline bool time_contains(struct time_range range, int64_t time)
{
    return time >= range.from && time < range.to;
}

static inline double time_in_seconds(int64_t time)
{
    return (double)time / NANOSECONDS_PER_SECOND;
}

/* Sorts the ranges and joins those that overlap or touch. Returns their total length. */
double time_ranges_merge(time_range_list *ranges);
