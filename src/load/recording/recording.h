/* The logs that proftree --run and --attach write. */
#pragma once

#include "load/loader.h"

extern const struct loader recording_loader;
