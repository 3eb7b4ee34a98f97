#pragma once

#include "load/loader.h"

/* What Python's cProfile writes. */
extern const struct loader pstats_loader;
