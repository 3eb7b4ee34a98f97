/* Resolves the sampled addresses of a run to procedures, lines and inlined calls. */
#pragma once

#include "load/perf/perf_samples.h"
#include "load/perfdata/modules.h"

/* Adds the calls of each site to `samples`, and warns of modules whose symbols are unavailable.
 * Returns false if the load has failed or was stopped. */
bool name_sites(struct modules *modules, struct perf_samples *samples);
