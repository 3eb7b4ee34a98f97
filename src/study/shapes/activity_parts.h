/* The flat view by activity, for either shape of profile. */
#pragma once

#include "study/shapes/shape.h"

/* Only list_top, list_children, has_children, leads_to_match and measure are set. */
extern const struct shape_methods activity_methods;
