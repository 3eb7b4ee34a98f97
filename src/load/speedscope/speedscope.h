#pragma once

#include "load/loader.h"

/* speedscope's JSON, and the .cpuprofile of V8. */
extern const struct loader speedscope_loader;
