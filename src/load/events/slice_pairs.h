/* Joins each B (begin) event with its E (end) event. */
#pragma once

#include "load/events/event_file.h"

/* Adds the pairs to their tracks' slices. A B without an E lasts until the file's last event. */
void slice_pairs_join(struct event_file *file);
