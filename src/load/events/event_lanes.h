/* What PyTorch, rocprof, JAX and VizTracer mean by their processes and threads. */
#pragma once

#include "load/events/event_file.h"

/* Gives each slice a kind that has its lane's role. */
void event_lanes_mark_slices(struct event_file *file);

/* Whether the lane shows time that another lane of the file shows too. Its slices have their
 * procedures, and are sorted. */
bool event_lane_repeats_another(struct event_file *file, const struct event_lane *lane,
                                const struct profile *profile);
