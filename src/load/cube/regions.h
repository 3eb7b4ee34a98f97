/* What a region's paradigm and role say about it. */
#pragma once

#include "model/code.h"

/* The activity of a region and of all that it calls. Returns ACTIVITY_COMPUTE if the region does
 * not determine one. */
enum activity region_activity(const char *name, const char *paradigm, const char *role);
