/* Loads pprof's profile.proto, as written by Go, by other tools and by --report=pprof. */
#pragma once

#include "load/loader.h"

extern const struct loader pprof_loader;
