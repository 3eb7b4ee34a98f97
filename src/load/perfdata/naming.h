/* From the sites of a run to their calls. */
#pragma once

#include "load/perf/perf_samples.h"
#include "load/perfdata/modules.h"

/* Gives the samples the calls of each site, and warns of the modules that have no names. */
bool name_sites(struct modules *modules, struct perf_samples *samples);
