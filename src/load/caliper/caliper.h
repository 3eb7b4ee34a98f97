/* Caliper's .cali streams. */
#pragma once

#include "load/loader.h"

extern const struct loader caliper_loader;
