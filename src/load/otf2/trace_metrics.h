/* Adds a trace's metrics. Each is added only if the trace has the events that it needs. */
#pragma once

#include "load/otf2/trace.h"

/* Computes the MPI waiting times, and adds the metrics to the profile. Call it after all events
 * have been read. */
void otf2_add_metrics(struct otf2_trace *trace, const char *input_name);
