/* DVM call traces. */
#pragma once

#include "load/loader.h"

extern const struct loader dvm_loader;
