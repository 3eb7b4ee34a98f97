/* The loader of TAU's profiles, in text or XML. */
#pragma once

#include "load/loader.h"

extern const struct loader tau_loader;
