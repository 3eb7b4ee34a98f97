#include "classify/events.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/scan.h"
#include "classify/words.h"
#include "model/unit.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Letter case does not matter. */
static const struct {
    enum event_meaning meaning;
    const char *names[13];
} events[] = {
    {MEANS_WALL_TIME,
     {"time", "REALTIME", "WALLCLOCK", "GET_TIME_OF_DAY", "P_WALL_CLOCK_TIME", "LINUX_TIMERS",
      "wall", "wall time", "Time_", "trace time", "cupti.host.duration", "rocm.host.duration"}},
    {MEANS_CPU_TIME,
     {"cpu-clock", "task-clock", "CPUTIME", "CPU_TIME", "P_VIRTUAL_TIME", "cpu", "cpu time"}},
    {MEANS_OFF_CPU_TIME, {"offcpu-time"}},
    {MEANS_GPU_TIME,
     {"GPUOP", "GKER", "TAUGPU_TIME", "gpu time", "cupti.activity.duration",
      "rocm.activity.duration"}},
    {MEANS_CYCLES,
     {"cycles", "cpu-cycles", "PAPI_TOT_CYC", "PERF_COUNT_HW_CPU_CYCLES", "UNHALTED_CORE_CYCLES"}},
    {MEANS_INSTRUCTIONS,
     {"instructions", "Ir", "PAPI_TOT_INS", "PERF_COUNT_HW_INSTRUCTIONS", "INSTRUCTIONS_RETIRED"}},
    {MEANS_BRANCHES, {"branches", "branch-instructions", "PAPI_BR_INS", "PAPI_BR_CN"}},
    {MEANS_BRANCH_MISSES, {"branch-misses", "PAPI_BR_MSP"}},
    {MEANS_CACHE_ACCESSES, {"cache-references"}},
    {MEANS_CACHE_MISSES, {"cache-misses"}},
    {MEANS_L1_ACCESSES, {"L1-dcache-loads", "PAPI_L1_DCA"}},
    {MEANS_L1_MISSES, {"L1-dcache-load-misses", "PAPI_L1_DCM"}},
    {MEANS_L2_ACCESSES, {"PAPI_L2_DCA"}},
    {MEANS_L2_MISSES, {"PAPI_L2_DCM"}},
    {MEANS_LAST_LEVEL_ACCESSES, {"LLC-loads", "PAPI_L3_TCA"}},
    {MEANS_LAST_LEVEL_MISSES, {"LLC-load-misses", "PAPI_L3_TCM"}},
};

char *event_bare_name(const char *name)
{
    /* Skip a leading number such as "0.", and then a prefix such as "perf::" or "cpu_core/". */
    size_t digits = strspn(name, "0123456789");
    name += digits && name[digits] == '.' ? digits + 1 : 0;
    const char *colons = strstr(name, "::");
    const char *slash = strchr(name, '/');
    name = colons                                                              ? colons + 2
           : slash && (starts_with(name, "cpu/") || starts_with(name, "cpu_")) ? slash + 1
                                                                               : name;
    /* Drop modifiers and statistics. In "cupti.host.duration", the dots are part of the name. */
    size_t size = ends_with(name, ".duration") ? strlen(name) : strcspn(name, ":./,@(");
    return format_text("%.*s", (int)trimmed_size(name, size), name);
}

enum event_meaning event_meaning(const struct metric *metric)
{
    char *bare = event_bare_name(metric->name);
    enum event_meaning meaning = MEANS_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(events); i++)
        for (const char *const *name = events[i].names; *name; name++)
            if (strcasecmp(*name, bare) == 0)
                meaning = events[i].meaning;
    free(bare);
    /* HPCToolkit's GKER:COUNT and the like describe kernels, but are not times. */
    return meaning == MEANS_GPU_TIME && unit_parse(metric->unit).dimension != DIMENSION_TIME
               ? MEANS_UNKNOWN
               : meaning;
}

const char *event_plain_name(enum event_meaning meaning)
{
    static const char *const names[] = {
        [MEANS_WALL_TIME] = "time",
        [MEANS_CPU_TIME] = "CPU time",
        [MEANS_OFF_CPU_TIME] = "off-CPU time",
        [MEANS_GPU_TIME] = "GPU time",
        [MEANS_CYCLES] = "cycles",
        [MEANS_INSTRUCTIONS] = "instructions",
        [MEANS_BRANCH_MISSES] = "branch misses",
        [MEANS_CACHE_ACCESSES] = "cache accesses",
        [MEANS_CACHE_MISSES] = "cache misses",
        [MEANS_L1_ACCESSES] = "L1 accesses",
        [MEANS_L1_MISSES] = "L1 misses",
        [MEANS_L2_ACCESSES] = "L2 accesses",
        [MEANS_L2_MISSES] = "L2 misses",
        [MEANS_LAST_LEVEL_ACCESSES] = "LLC accesses",
        [MEANS_LAST_LEVEL_MISSES] = "LLC misses",
    };
    return names[meaning];
}

uint32_t event_find(const metric_list *metrics, enum event_meaning meaning)
{
    for (uint32_t at = 0; at < metrics->count; at++)
        if (event_meaning(&metrics->items[at]) == meaning && metric_adds_up(metrics, at) &&
            !metrics->items[at].internal)
            return at;
    return NO_ID;
}

bool event_is_time_like(const struct metric *metric)
{
    return event_meaning(metric) <= MEANS_INSTRUCTIONS &&
           unit_parse(metric->unit).dimension != DIMENSION_BYTES;
}

/* Whether the name contains one of the words. A match may not begin between two letters, so that
 * "hit" is not found in "whitespace". */
static bool mentions(const char *name, const char *const *words)
{
    for (; *words; words++)
        for (const char *at = name; (at = strcasestr(at, *words)); at++)
            if (at == name || !isalpha((unsigned char)at[-1]) || !isalpha((unsigned char)*at))
                return true;
    return false;
}

enum preference event_preference(const char *name, bool is_cost)
{
    static const char *const bad[] = {"cpi", "miss", "stall", "latency", "wait", "time", NULL};
    static const char *const good_counts[] = {"hit", NULL};
    static const char *const good_rates[] = {
        "ipc",       "flop", "gflop", "mflop",     "throughput", "bandwidth", "efficiency", "utili",
        "occupancy", "occ_", "speed", "per cycle", "per second", "/s",        NULL};
    if (mentions(name, bad))
        return LESS_IS_BETTER;
    if (mentions(name, good_counts) || (!is_cost && mentions(name, good_rates)))
        return MORE_IS_BETTER;
    return is_cost ? LESS_IS_BETTER : NEITHER_IS_BETTER;
}

/* Recognises "time:Max" as a statistic of "time:Sum", and "Max time/rank" as one of "time". */
static bool is_statistic_name(const char *name, const char *sum, const char *statistic)
{
    if (!ends_with(sum, ":Sum"))
        return scan_literal(&name, statistic) && scan_literal(&name, " ") &&
               scan_literal(&name, sum) && strcmp(name, "/rank") == 0;
    size_t stem = strlen(sum) - strlen("Sum");
    return strncmp(name, sum, stem) == 0 && strcmp(name + stem, statistic) == 0;
}

uint32_t event_find_statistic(const metric_list *metrics, uint32_t sum, const char *statistic)
{
    for (uint32_t at = 0; at < metrics->count; at++)
        if (is_statistic_name(metrics->items[at].name, metrics->items[sum].name, statistic))
            return at;
    return NO_ID;
}

bool event_is_kernel_time(const struct metric *metric)
{
    return event_meaning(metric) == MEANS_GPU_TIME && starts_with(metric->name, "GKER");
}

uint32_t event_gpu_samples(const metric_list *metrics)
{
    for (uint32_t at = 0; at < metrics->count; at++)
        if (words_match("GINS GINS:Sum", metrics->items[at].name) && !metrics->items[at].internal)
            return at;
    return NO_ID;
}

const char *event_gpu_stall(const metric_list *metrics, uint32_t metric)
{
    static const char *const causes[][2] = {
        {"IFET", "instruction fetch"}, {"IDEP", "an earlier result"},
        {"GMEM", "global memory"},     {"TMEM", "texture memory"},
        {"CMEM", "constant memory"},   {"SYNC", "synchronisation"},
        {"PIPE", "a busy pipeline"},   {"MTHR", "throttled memory"},
        {"NSEL", "being scheduled"},   {"SLP", "sleep"},
        {"OTHR", "other causes"},
    };
    const char *name = metrics->items[metric].name;
    if (!scan_literal(&name, "GINS:STL_") || metrics->items[metric].internal ||
        !metric_adds_up(metrics, metric))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (starts_with(name, causes[i][0]))
            return causes[i][1];
    return NULL;
}
