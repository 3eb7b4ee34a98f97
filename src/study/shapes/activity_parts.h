/* The flat view by activity, for either shape of profile. */
#pragma once

#include "study/shapes/shape.h"

/* Only those that list and measure parts. */
extern const struct shape_methods activity_methods;
