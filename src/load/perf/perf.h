/* The text of perf script. */
#pragma once

#include "load/loader.h"

extern const struct loader perf_loader;
