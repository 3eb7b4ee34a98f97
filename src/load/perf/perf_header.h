/* Parses the header, which is the first line of a sample in `perf script`. Any of its fields can be
 * switched off. */
#pragma once

#include "load/perf/span.h"

#include <stdint.h>

/* Which fields a header has, from fewest to most. A bare header has neither an event nor a time.
 * The fewer fields it has, the more easily other text passes for a header. */
enum perf_shape { PERF_NO_HEADER, PERF_BARE, PERF_WITH_EVENT, PERF_WITH_TIME };

struct perf_header {
    enum perf_shape shape;
    struct span command, event;
    bool has_process, has_thread, has_period;
    int64_t process, thread;
    uint64_t period;
    const char *cpu;    /* its digits, or NULL */
    const char *time;   /* its digits, or NULL */
    const char *rest;   /* the fields after the event */
    bool has_arguments; /* `rest` may start with free text, as for a tracepoint */
};

/* Returns false if the line cannot be a header. The header's texts point into `line`, or are empty.
 */
bool perf_parse_header(const char *line, struct perf_header *header);
