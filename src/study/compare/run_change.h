/* How a run as a whole has changed since its baseline, or since the earlier runs of its series. */
#pragma once

#include "study/compare/significance.h"

enum run_measure {
    RUN_LENGTH,         /* the elapsed time if `is_elapsed`, and else RUN_LONGEST_WORKER */
    RUN_LONGEST_WORKER, /* the busiest worker's total, or the mean if that is unknown */
    RUN_TOTAL,          /* the sum over all threads */
    RUN_MEASURE_COUNT,
};

/* The run got worse if any measure grew significantly, and that is what --fail-above tests. It got
 * "slower" or "faster" if its length changed significantly. If a faster run only waits more, that
 * growth is not significant. In a scaling series, each measure's `before` is the value that ideal
 * scaling of the first run would give. */
struct run_change {
    /* In the metric's unit. A measure that cannot be compared is NaN, and not significant.
     * For a metric that cannot be summed, only RUN_TOTAL is compared. For any other, RUN_TOTAL is
     * compared only if the numbers of workers are equal. */
    struct change measures[RUN_MEASURE_COUNT];
    bool is_elapsed; /* the length is the time on the wall clock */
    uint32_t workers_before, workers_now;
};

/* `change` is the index of a change or loss metric, as study_find_change returns it. A failure to
 * read sets the study's error. */
struct run_change study_run_change(struct study *study, uint32_t change);
