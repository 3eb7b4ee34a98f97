/* What the producers of trace events mean by their categories and names. */
#pragma once

#include "load/events/event_file.h"

/* Gives each kind its procedure, and tells the GPU's operations. */
void slice_kinds_resolve(struct event_file *file, struct profile *profile);
