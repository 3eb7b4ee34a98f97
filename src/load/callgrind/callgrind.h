/* Callgrind's and Cachegrind's text. */
#pragma once

#include "load/loader.h"

extern const struct loader callgrind_loader;
