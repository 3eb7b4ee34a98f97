/* Workers that sleep, which only a wall clock sees. */
#pragma once

#include "findings/inquiry.h"

void sleep_find(struct inquiry *inquiry);
