/* Folded stacks. */
#pragma once

#include "load/loader.h"

extern const struct loader folded_loader;
