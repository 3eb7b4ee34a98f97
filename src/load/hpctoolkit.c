#include "load/hpctoolkit.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/scan.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

/* Matches names like "perf::cpu-clock", "1.task-clock.[0,0]" and "PERF_COUNT_SW_CPU_CLOCK:Sum". */
static bool is_kernel_clock(const char *name)
{
    static const char *const events[] = {"cpu-clock", "task-clock", "SW_CPU_CLOCK",
                                         "SW_TASK_CLOCK"};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        if (strcasestr(name, events[i]))
            return !strstr(name, "CfVar"); /* a coefficient of variation has no unit */
    return false;
}

void hpctoolkit_annotate(struct profile *profile)
{
    array_each (metric, &profile->metrics) {
        metric->is_sampled = true;
        if (!metric->unit && !metric->internal && is_kernel_clock(metric->name))
            metric->unit = "ns";
    }
    profile->remedies = (struct remedies){
        .more_samples = "hpcrun -e CPUTIME@1000",
        .symbols = "compile with -g, and run hpcstruct before hpcprof",
        .times = "hpcrun -t, and keep the trace files in the database",
    };
}

void id_tuple_apply(struct profile *profile, struct thread *thread, const char *kind,
                    uint64_t number)
{
    if (strcasecmp(kind, "NODE") == 0)
        thread->node = profile_sprintf(profile, "node %" PRIu64, number);
    else if (strcasecmp(kind, "RANK") == 0)
        thread->rank = (int64_t)number;
    else if (strcasecmp(kind, "THREAD") == 0 || strcasecmp(kind, "GPUSTREAM") == 0)
        thread->number = (int64_t)number;
    if (strncasecmp(kind, "GPU", strlen("GPU")) == 0)
        thread->kind = THREAD_GPU_STREAM;
}
