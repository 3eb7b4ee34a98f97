/* What a metric measures, told from the names that the profilers give their events. */
#pragma once

#include "model/metric.h"

/* Those up to MEANS_INSTRUCTIONS are like a time. */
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

/* A new string: "cycles" for perf::cycles, cpu_core/cycles/u, 2.cycles.[0,0] or cycles:Sum. */
char *event_bare_name(const char *name);
enum event_meaning event_meaning(const struct metric *metric);
/* "CPU time", "L1 misses" and so on; NULL where the event's own name is the better one. */
const char *event_plain_name(enum event_meaning meaning);
/* The first metric that means this and adds up, or NO_ID. */
uint32_t event_find(const metric_list *metrics, enum event_meaning meaning);
/* Whether more of it makes a run longer: a time, cycles or instructions, but not bytes or misses.
 */
bool event_is_time_like(const struct metric *metric);

enum preference { LESS_IS_BETTER, MORE_IS_BETTER, NEITHER_IS_BETTER };

/* `is_cost`: it adds up, or is a statistic of something that does. */
enum preference event_preference(const char *name, bool is_cost);

/* Of a profile that stores statistics over its ranks: the metric that is the "Mean", "Min" or "Max"
 * beside this sum, or NO_ID. */
uint32_t event_statistic_of(const metric_list *metrics, uint32_t sum, const char *word);

/* Whether it is a GPU's time without the copies. */
bool event_is_kernel_time(const struct metric *metric);
/* The metric that counts a GPU's instruction samples, or NO_ID. */
uint32_t event_gpu_samples(const metric_list *metrics);
/* What the samples that a metric counts were waiting for, such as "global memory"; else NULL. */
const char *event_gpu_stall(const metric_list *metrics, uint32_t metric);
