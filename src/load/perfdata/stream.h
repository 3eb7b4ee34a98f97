/* Passes the kernel's records to a handler in order of time, from all files of a recording. A
 * record without a time is passed as soon as it is read. */
#pragma once

#include "load/perfdata/recording.h"

/* On failure, a handler sets the load's error and returns false. */
typedef bool record_handler(void *state, struct record *record);

bool stream_records(struct recording *recording, record_handler *handle, void *state);
