/* The binary file that perf record writes. */
#pragma once

#include "load/loader.h"

extern const struct loader perfdata_loader;
