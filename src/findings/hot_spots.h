/* The user's costliest procedures. */
#pragma once

#include "findings/inquiry.h"

void hot_spots_find(const struct inquiry *inquiry);
