/* The events of a profile, as its metrics. */
#pragma once

#include "load/callgrind/reader.h"

/* Returns the metric of an event, and creates it if necessary. */
uint32_t callgrind_metric(struct callgrind *callgrind, const char *name, size_t size);
/* Saves the value of an `event:` line for callgrind_finish_events. */
void callgrind_note_event(struct callgrind *callgrind, const char *text);
/* Gives the metrics the descriptions and units of the `event:` lines, and adds the events that
 * those lines define by a formula. Call it once all events are known. */
void callgrind_finish_events(struct callgrind *callgrind);
