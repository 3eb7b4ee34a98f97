/* Loads the SQLite exports of one run into a profile. */
#pragma once

#include "load/loader.h"

bool nsight_load_exports(struct load *load);
