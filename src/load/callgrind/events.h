/* The events of a profile, as its metrics. */
#pragma once

#include "load/callgrind/reader.h"

/* Returns the metric of an event, and creates it if necessary. */
uint32_t callgrind_metric(struct callgrind *callgrind, const char *name, size_t size);
/* Saves the value of an `event:` line for callgrind_finish_events. */
void callgrind_note_event(struct callgrind *callgrind, const char *text);
/* Applies the `event:` lines, once all events are known. */
void callgrind_finish_events(struct callgrind *callgrind);
