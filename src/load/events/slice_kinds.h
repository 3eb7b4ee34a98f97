/* Turns the names and categories of slices (timed calls) into procedures, by the conventions of the
 * tool that wrote the trace. */
#pragma once

#include "load/events/event_file.h"

/* Gives each slice its procedure, and drops the slices that duplicate others or are not work. */
void slice_kinds_resolve(struct event_file *file, struct profile *profile);
