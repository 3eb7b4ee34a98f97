/* The views of a measured tree. */
#pragma once

#include "study/part.h"

extern const struct shape_methods tree_methods;
