/* The kernel's records in the order of their times, from all parts of a recording. */
#pragma once

#include "load/perfdata/recording.h"

/* On failure it sets the load's error and returns false. */
typedef bool record_handler(void *state, struct record *record);

bool stream_records(struct recording *recording, record_handler *handle, void *state);
