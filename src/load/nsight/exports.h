/* The SQLite exports of one run, as a profile. */
#pragma once

#include "load/loader.h"

bool nsight_load_exports(struct load *load);
