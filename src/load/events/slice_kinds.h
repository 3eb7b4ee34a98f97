/* What the producers of trace events mean by their categories and names. */
#pragma once

#include "load/events/event_file.h"

/* Gives each slice its procedure, and drops the slices that duplicate others or are not work. */
void slice_kinds_resolve(struct event_file *file, struct profile *profile);
