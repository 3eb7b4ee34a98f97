/* Procedures that are called so often that the overhead of the calls matters. */
#pragma once

#include "findings/detector.h"

void tiny_calls_find(const struct detector *detector);
