/* Flaws of the recording that put the other findings in doubt. */
#pragma once

#include "findings/detector.h"

void flaws_find(const struct detector *detector);
