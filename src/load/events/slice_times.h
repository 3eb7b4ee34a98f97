/* Corrects the times of a file's slices. */
#pragma once

#include "load/events/event_file.h"

/* Repairs or drops slices whose time was lost, and adds `time_offset` to all that remain. Returns
 * the range that the slices cover; if there are none, its `from` is greater than its `to`. */
struct time_range slice_times_correct(struct event_file *file);
