/* Flaws of the recording that put the other findings in doubt. */
#pragma once

#include "findings/inquiry.h"

void flaws_find(const struct inquiry *inquiry);
