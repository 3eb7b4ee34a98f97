/* Interprets the names of perf's events. */
#pragma once

#include <stdbool.h>

#define OFF_CPU_EVENT "offcpu-time"

/* Returns the unit of the event's periods. */
const char *perf_event_unit(const char *event);

/* A hybrid processor has one event for each kind of core. Returns the name of their sum as a new
 * string, such as cycles:u for cpu_atom/cycles/u, or NULL for any other event. */
char *perf_hybrid_sum_name(const char *event);
