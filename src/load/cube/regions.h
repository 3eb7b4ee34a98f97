/* Finds the activity of a Score-P region (a function or construct) from its paradigm, such as
 * "openmp", and its role, such as "barrier". */
#pragma once

#include "model/code.h"

/* Returns the activity of a region and of all that it calls, or ACTIVITY_COMPUTE if the region does
 * not determine one. */
enum activity region_activity(const char *name, const char *paradigm, const char *role);
