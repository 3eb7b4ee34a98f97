/* Goes through one recording, and adds its samples to those of the run. */
#pragma once

#include "load/perf/perf_samples.h"
#include "load/perfdata/modules.h"

/* Counts of the kinds of stack and of recording problems, over all files, for the warnings. */
struct replay_counts {
    uint64_t chained_stacks, copied_stacks, cut_stacks, foreign_stacks;
    uint64_t strays; /* samples that belong to no known event */
    uint64_t throttles;
};

bool replay_recording(struct recording *recording, struct modules *modules,
                      struct perf_samples *samples, struct replay_counts *replay_counts);
