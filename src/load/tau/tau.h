/* TAU's profiles. */
#pragma once

#include "load/loader.h"

extern const struct loader tau_loader;
