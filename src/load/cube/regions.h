/* What a region's paradigm and role say about it. */
#pragma once

#include "model/activity.h"

/* Compute, unless the region and all that it calls is something else. */
enum activity region_activity(const char *name, const char *paradigm, const char *role);
