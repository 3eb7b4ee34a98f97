/* Measures how long a run took, for the summary, a series and --fail-above. */
#pragma once

#include "study/threads/lanes.h"

struct run_length {
    double elapsed; /* seconds on the wall clock, or NaN */
    double longest; /* the longest worker's total, in the metric's unit */
    /* The elapsed time in the metric's unit if `is_elapsed`, and else `longest`. */
    double length;
    bool is_elapsed; /* the metric measures CPU or wall time, and agrees with `elapsed` */
    /* The seconds that one unit of the metric stands for. This is exact for a time, estimated from
     * the samples' timestamps for cycles, and otherwise NaN. */
    double seconds_per_unit;
    uint32_t workers;
    bool is_mean; /* only the workers' sum is stored, so `longest` is their mean */
};

/* Measures the run's selection and range of time. `metric` is an index into the profile's metrics,
 * and must be one that can be summed. A failure to read sets the study's error. */
struct run_length run_length(struct run *run, uint32_t metric);

/* Returns the workers of the selection, for the caller to free. If the selection has no workers,
 * each of its threads is a lane instead. If it has workers, but only other threads such as GPU
 * streams have a cost in the metric, those threads are returned, with one lane for each rank. */
struct lanes run_workers(struct run *run, uint32_t metric);

/* The time from a thread's first record to its last, within the run's range. If there is no record,
 * `to` is before `from`. The profile must have times, and time_reader.scan must have run. */
struct time_range run_thread_lifetime(const struct run *run, uint32_t thread);

/* The nanoseconds of a range in which the thread was being recorded. */
int64_t run_time_recorded(const struct run *run, uint32_t thread, struct time_range range);
