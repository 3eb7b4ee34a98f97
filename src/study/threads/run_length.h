/* How long a run took. The summary, a series and the gate all go by this. */
#pragma once

#include "study/threads/lanes.h"

struct run_length {
    double elapsed; /* seconds on the wall clock, or NaN */
    double longest; /* the longest worker's total, in the metric's unit */
    /* The elapsed time in the metric's unit if `is_elapsed`, and else the longest worker's total.
     */
    double length;
    bool is_elapsed;
    /* Exact for a time. For cycles it is estimated from the samples' times; else it is NaN. */
    double seconds_per_unit;
    uint32_t workers;
    bool is_mean; /* only the workers' sum is stored, so `longest` is their mean */
};

/* Of the run's selection and range of time, for a metric of its profile that adds up. A failure to
 * read is left as the run's trouble. */
struct run_length run_length(struct run *run, uint32_t metric);

/* The workers of the selection. Where it has none, or the metric is spent on other threads alone,
 * as on a GPU's streams, those threads stand in, rank by rank. For the caller to free. */
struct lanes run_workers(struct run *run, uint32_t metric);

/* From a thread's first record to its last, within the run's range of time. It ends before it
 * begins if there is none. The profile must have times, and have been scanned. */
struct time_range run_thread_lifetime(const struct run *run, uint32_t thread);

/* The nanoseconds of a range in which the thread was being recorded. */
int64_t run_time_recorded(const struct run *run, uint32_t thread, struct time_range range);
