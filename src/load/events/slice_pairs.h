/* Joins each B (begin) event with its E (end) event. */
#pragma once

#include "load/events/event_file.h"

/* Adds the pairs to their tracks' slices. A slice that lacks its E event lasts until the latest
 * start or end of any slice in the file. */
void slice_pairs_join(struct event_file *file);
