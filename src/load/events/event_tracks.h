/* Recognises the tracks (one pid and tid each) to which PyTorch, rocprof, JAX and VizTracer give a
 * special meaning. */
#pragma once

#include "load/events/event_file.h"

/* Copies each track's type into the kinds of its slices. */
void event_tracks_set_slice_types(struct event_file *file);

/* Whether the track shows time that another track of the file shows too. Its slices must be sorted
 * and have their procedures. */
bool event_track_repeats_another(struct event_file *file, const struct event_track *track,
                                 const struct profile *profile);
