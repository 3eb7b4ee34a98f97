/* Finds the activity of a Score-P region (a function or construct) from its paradigm, such as
 * "openmp", and its role, such as "barrier". */
#pragma once

#include "model/code.h"

/* Returns the `activity_hint` for the region's procedure: ACTIVITY_COMPUTE if nothing is known. */
enum activity region_activity(const char *name, const char *paradigm, const char *role);
