/* Finds the costs that changed between runs, and those that scale badly with more workers. */
#pragma once

#include "findings/detector.h"

void changes_find(const struct detector *detector);
