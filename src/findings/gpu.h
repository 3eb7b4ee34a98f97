/* What keeps a GPU busy, and what keeps it idle. */
#pragma once

#include "findings/detector.h"

void gpu_find(const struct detector *detector);
