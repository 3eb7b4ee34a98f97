/* Corrects the times of a file's slices. */
#pragma once

#include "load/events/event_file.h"

/* Repairs or drops slices whose time was lost, and adds the file's base time to the rest. Returns
 * the range that the slices cover; if there are none, its `from` is greater than its `to`. */
struct time_range slice_times_correct(struct event_file *file);
