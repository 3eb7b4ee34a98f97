/* Handles OTF2's Enter and Leave events, which begin and end the calls of a thread or GPU stream,
 * and the counter values that come with them. */
#pragma once

#include "load/otf2/trace.h"

/* The callbacks' user data must be a struct otf2_track. */
void otf2_set_region_callbacks(OTF2_EvtReaderCallbacks *callbacks);

/* Closes the frames still open at the location's last event, adds the track's costs to the tree,
 * and frees the track. A process's GPU streams must be finished after its CPU threads. */
void otf2_track_finish(struct otf2_track *track);
