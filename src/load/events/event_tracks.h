/* What PyTorch, rocprof, JAX and VizTracer mean by their processes and threads. */
#pragma once

#include "load/events/event_file.h"

/* Gives each slice a kind that has its track's role. */
void event_tracks_mark_slices(struct event_file *file);

/* Whether the track shows time that another track of the file shows too. Its slices have their
 * procedures, and are sorted. */
bool event_track_repeats_another(struct event_file *file, const struct event_track *track,
                                 const struct profile *profile);
