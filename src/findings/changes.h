/* What changed since a baseline or in a history, and what is lost as a series scales. */
#pragma once

#include "findings/detector.h"

void changes_find(const struct detector *detector);
