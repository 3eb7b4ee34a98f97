/* Goes through one recording, and adds its samples to those of the run. */
#pragma once

#include "load/perf/perf_samples.h"
#include "load/perfdata/modules.h"

/* Counts of the kinds of stack and of recording problems, over all files, for the warnings. */
struct replay_counts {
    uint64_t chained_stacks;    /* found by following frame pointers */
    uint64_t copied_stacks;     /* recorded as a copy of stack memory, for DWARF unwinding */
    uint64_t cut_stacks;        /* copied stacks that were deeper than the copy */
    uint64_t foreign_stacks;    /* copies from an architecture that cannot be unwound here */
    uint64_t eventless_samples; /* samples that belong to no known event */
    uint64_t throttles;         /* how often the kernel throttled sampling */
};

bool replay_recording(struct recording *recording, struct modules *modules,
                      struct perf_samples *samples, struct replay_counts *replay_counts);
