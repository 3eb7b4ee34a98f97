#include "load/perf/event_names.h"

#include "base/memory.h"
#include "base/scan.h"
#include "load/perf/span.h"

#include <string.h>

const char *perf_event_unit(const char *event)
{
    struct span base = {event, strcspn(event, ":/ ")};
    if (span_equals(base, "cpu-clock") || span_equals(base, "task-clock") ||
        span_equals(base, OFF_CPU_EVENT))
        return "nanoseconds";
    return span_equals(base, "cycles") || span_equals(base, "cpu-cycles") ? "cycles" : "events";
}

char *perf_hybrid_sum_name(const char *event)
{
    const char *open = strchr(event, '/');
    const char *close = strrchr(event, '/');
    if (open == close ||
        !(starts_with(event, "cpu_") || starts_with(event, "armv") || starts_with(event, "apple_")))
        return NULL;
    int size = (int)(close - open - 1);
    /* A raw code means a different event on each kind of core. */
    if (starts_with(open + 1, "event=") || starts_with(open + 1, "config="))
        return NULL;
    bool has_modifiers = close[1] && !strchr(": ", close[1]);
    return format_text("%.*s%s%s", size, open + 1, has_modifiers ? ":" : "", close + 1);
}
