/* The metrics of a trace, each of which exists only if its events do. */
#pragma once

#include "load/otf2/trace.h"

/* Once all events are read: works out the waits, and gives the profile its metrics. */
void otf2_add_metrics(struct otf2_trace *trace, const char *path);
