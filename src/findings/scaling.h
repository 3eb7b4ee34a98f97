/* The runs of a series side by side, and where more workers stop paying. */
#pragma once

#include "findings/inquiry.h"

void scaling_find(const struct inquiry *inquiry);
