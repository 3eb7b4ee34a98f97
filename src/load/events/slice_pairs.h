/* Slices that come as a B and an E event. */
#pragma once

#include "load/events/event_file.h"

/* Moves them to their tracks' slices. One that is left open lasts to the end of the file's. */
void slice_pairs_join(struct event_file *file);
