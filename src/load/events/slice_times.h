/* The times of a file's slices, as its clock and its producer's faults make them. */
#pragma once

#include "load/events/event_file.h"

/* Adds the file's base to all times, after dealing with slices whose time was lost. Returns from
 * when to when the slices last. */
struct time_range slice_times_settle(struct event_file *file);
