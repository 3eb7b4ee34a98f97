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
    const char *first_slash = strchr(event, '/');
    const char *last_slash = strrchr(event, '/');
    bool names_kind_of_core =
        starts_with(event, "cpu_") || starts_with(event, "armv") || starts_with(event, "apple_");
    if (first_slash == last_slash || !names_kind_of_core)
        return NULL;
    int size = (int)(last_slash - first_slash - 1);
    /* A raw code means a different event on each kind of core. */
    if (starts_with(first_slash + 1, "event=") || starts_with(first_slash + 1, "config="))
        return NULL;
    bool has_modifiers = last_slash[1] && !strchr(": ", last_slash[1]);
    return format_text("%.*s%s%s", size, first_slash + 1, has_modifiers ? ":" : "", last_slash + 1);
}
