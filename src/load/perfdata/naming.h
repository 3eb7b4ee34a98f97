/* Resolves the sampled addresses of a run to procedures, lines and inlined calls. */
#pragma once

#include "load/perf/perf_samples.h"
#include "load/perfdata/modules.h"

/* For each distinct sampled address, adds its frames to `samples`, inlined ones included. Warns of
 * modules whose symbols are unavailable. Returns false if the load has failed or was stopped. */
bool name_sites(struct modules *modules, struct perf_samples *samples);
