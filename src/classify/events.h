/* Recognises what a metric measures from the name that a profiler gives its event. */
#pragma once

#include "model/metric.h"

/* The meanings up to MEANS_INSTRUCTIONS are time-like, and that includes MEANS_UNKNOWN. */
enum event_meaning {
    MEANS_UNKNOWN,
    MEANS_WALL_TIME,
    MEANS_CPU_TIME,
    MEANS_OFF_CPU_TIME,
    MEANS_GPU_TIME,
    MEANS_CYCLES,
    MEANS_INSTRUCTIONS,
    MEANS_BRANCHES,
    MEANS_BRANCH_MISSES,
    MEANS_CACHE_ACCESSES,
    MEANS_CACHE_MISSES,
    MEANS_L1_ACCESSES,
    MEANS_L1_MISSES,
    MEANS_L2_ACCESSES,
    MEANS_L2_MISSES,
    MEANS_LAST_LEVEL_ACCESSES,
    MEANS_LAST_LEVEL_MISSES,
};

/* Returns a new string: "cycles" for perf::cycles, cpu_core/cycles/u or cycles:Sum. */
char *event_bare_name(const char *name);
enum event_meaning event_meaning(const struct metric *metric);
/* Returns "CPU time", "L1 misses" and so on, or NULL if the event's own name is better. */
const char *event_plain_name(enum event_meaning meaning);
/* Returns the first metric that has this meaning, adds up and is not internal, or NO_ID. */
uint32_t event_find(const metric_list *metrics, enum event_meaning meaning);
/* Whether the metric is a time, cycles or instructions, and not bytes or cache misses. An unknown
 * event counts as time-like unless its unit is bytes. */
bool event_is_time_like(const struct metric *metric);

enum preference { LESS_IS_BETTER, MORE_IS_BETTER, NEITHER_IS_BETTER };

/* Guesses from a metric's name whether a rise is good or bad. `is_cost` says that the metric is
 * additive, or is a statistic of an additive metric. */
enum preference event_preference(const char *name, bool is_cost);

/* If a profile stores statistics over its ranks, returns the metric that is the "Mean", "Min" or
 * "Max" of the metric `sum`. Otherwise it returns NO_ID. */
uint32_t event_find_statistic(const metric_list *metrics, uint32_t sum, const char *statistic);

/* Whether the metric is a GPU's time in kernels, without the copies. */
bool event_is_kernel_time(const struct metric *metric);
/* Returns the metric that counts a GPU's instruction samples, or NO_ID. */
uint32_t event_gpu_samples(const metric_list *metrics);
/* If the metric counts a GPU's stalls, returns their cause, such as "global memory"; else NULL. */
const char *event_gpu_stall(const metric_list *metrics, uint32_t metric);
