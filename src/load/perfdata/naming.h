/* Gives the sampled addresses of a run their procedures, lines and inlined calls. */
#pragma once

#include "load/perf/perf_samples.h"
#include "load/perfdata/modules.h"

/* Gives the samples the calls of each site, and warns of the modules that have no names. */
bool name_sites(struct modules *modules, struct perf_samples *samples);
