/* Works out on which CPUs a thread ran and when it was off the CPU, from its samples and context
 * switches. */
#pragma once

#include "model/time/times.h"

#define NO_CPU UINT32_MAX

enum context_switch { SWITCH_IN, SWITCH_OUT, SWITCH_OUT_PREEMPTED };

struct perf_schedule {
    schedule_list records;
    uint32_t cpu; /* of the last sample that had one, or NO_CPU */
    /* The current span off the CPU. Its start is NO_TIME while the thread runs. */
    struct schedule_record gap;
};

static inline struct perf_schedule perf_schedule_empty(void)
{
    return (struct perf_schedule){.cpu = NO_CPU, .gap.when.from = NO_TIME};
}

/* Records a move to `cpu`, unless that is NO_CPU or the thread was already there. */
void perf_schedule_sample(struct perf_schedule *schedule, int64_t time, uint32_t cpu);
/* A switch out starts a gap, and a switch in adds that gap to `records`. */
void perf_schedule_switch(struct perf_schedule *schedule, int64_t time, enum context_switch change);
