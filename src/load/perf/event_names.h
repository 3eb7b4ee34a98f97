/* What the name of one of perf's events tells. */
#pragma once

#include <stdbool.h>

#define OFF_CPU_EVENT "offcpu-time"

/* The unit of its periods. */
const char *perf_event_unit(const char *event);

/* A hybrid processor has an event for each kind of core. This gives the name of their sum, such as
 * cycles:u for cpu_atom/cycles/u, as a new string; NULL for any other event. */
char *perf_event_on_all_cores(const char *event);
