/* Works out on which CPUs a thread ran and when it was off the CPU, from its samples and context
 * switches. */
#pragma once

#include "model/time/times.h"

#define NO_CPU UINT32_MAX

enum context_switch { SWITCH_IN, SWITCH_OUT, SWITCH_OUT_PREEMPTED };

struct perf_schedule {
    schedule_list records;
    uint32_t cpu; /* of the last sample */
    /* The current span off the CPU. Its start is NO_TIME while the thread runs. */
    struct schedule_record gap;
};

static inline struct perf_schedule perf_schedule_empty(void)
{
    return (struct perf_schedule){.cpu = NO_CPU, .gap.when.from = NO_TIME};
}

void perf_schedule_sample(struct perf_schedule *schedule, int64_t time, uint32_t cpu);
void perf_schedule_switch(struct perf_schedule *schedule, int64_t time, enum context_switch change);
