/* The events that make a location's slices, and the counters that come with them. */
#pragma once

#include "load/otf2/trace.h"

/* Their user data are a struct otf2_track. */
void otf2_set_region_callbacks(OTF2_EvtReaderCallbacks *callbacks);

/* Ends what is open at the location's last event, adds its costs to the tree, and frees it. The
 * streams of a process must follow its CPU threads. */
void otf2_track_finish(struct otf2_track *track);
