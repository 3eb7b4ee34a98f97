#include "load/perf/schedule.h"

#include "base/array.h"

void perf_schedule_sample(struct perf_schedule *schedule, int64_t time, uint32_t cpu)
{
    /* A sample during a gap means that the switch-in was lost, so the gap's length is unknown. */
    if (time > schedule->gap.when.from)
        schedule->gap.when.from = NO_TIME;
    if (cpu == NO_CPU || cpu == schedule->cpu)
        return;
    schedule->cpu = cpu;
    array_push(&schedule->records, (struct schedule_record){{time, time}, SCHEDULE_CPU, cpu});
}

void perf_schedule_switch(struct perf_schedule *schedule, int64_t time, enum context_switch change)
{
    struct schedule_record *gap = &schedule->gap;
    if (change != SWITCH_IN) {
        gap->when.from = time;
        gap->kind = change == SWITCH_OUT ? SCHEDULE_ASLEEP : SCHEDULE_READY;
        return;
    }
    gap->when.to = time;
    if (gap->when.from != NO_TIME && gap->when.from < time)
        array_push(&schedule->records, *gap);
    gap->when.from = NO_TIME;
}
