/* Interprets the names that Python's profilers give to slices (timed calls in a trace). */
#pragma once

#include "model/profile.h"

/* Returns the name without the parts that vary between calls or processes, so that calls add up and
 * runs can be compared: "ProfilerStep*" for "ProfilerStep#12", and "<f object>" for "<f object at
 * 0x7f3c>". */
name_id slice_name(struct profile *profile, const char *name);

/* Whether the name is that of a collective, such as an all-reduce, in PyTorch or a backend. */
bool slice_is_collective(const char *name);
