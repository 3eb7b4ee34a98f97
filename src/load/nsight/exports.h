/* Loads a run of Nsight Systems from its exports, the SQLite files that "nsys export" writes. */
#pragma once

#include "load/loader.h"

bool nsight_load_exports(struct load *load);
