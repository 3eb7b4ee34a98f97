/* pprof's profile.proto, as Go and others write it, and as proftree keeps a run. */
#pragma once

#include "load/loader.h"

extern const struct loader pprof_loader;
