/* The user's costliest procedures. */
#pragma once

#include "findings/detector.h"

void hot_spots_find(const struct detector *detector);
