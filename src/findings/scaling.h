/* Compares the runs of a series, and finds the point from which more workers no longer help. */
#pragma once

#include "findings/detector.h"

void scaling_find(const struct detector *detector);
