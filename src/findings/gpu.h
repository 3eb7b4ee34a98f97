/* What keeps a GPU busy, and what keeps it idle. */
#pragma once

#include "findings/inquiry.h"

void gpu_find(const struct inquiry *inquiry);
