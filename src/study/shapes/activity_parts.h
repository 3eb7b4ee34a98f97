/* The flat view by activity, for either shape of profile. */
#pragma once

#include "study/shapes/shape.h"

/* Only the methods that list and measure parts are set. */
extern const struct shape_methods activity_methods;
