/* What limits a run: its account, its efficiencies and its findings, as ids and numbers. */
#pragma once

#include "analysis/efficiency.h"
#include "analysis/hang.h"
#include "base/array.h"
#include "findings/finding.h"
#include "study/threads/run_length.h"

/* An activity's share is relative to the metric's total, and a part's to the whole account. */
struct named_share {
    const char *name;
    double cost, share;
};

typedef ARRAY(struct named_share) share_list;

/* One run of a series. Speed-up and efficiency are relative to the first run, or NaN. In weak
 * scaling, the speed-up is that of the work done per second. */
struct run_figures {
    const char *label;
    uint32_t workers;
    double length, speed_up, efficiency;
};

/* The run's length at best, if it had this many workers. */
struct forecast {
    uint32_t workers;
    double length;
};

enum { FORECASTS = 3 };

/* How the run as a whole compares with its baseline. */
struct verdict {
    enum { NOTHING_TO_COMPARE, LACKS_METRIC, WITHIN_NOISE, CHANGED } kind;
    double before, now;             /* the two runs' lengths */
    double total_before, total_now; /* the totals, if they grew but the length did not; else 0 */
    const char *noise_note;         /* a sentence on how the noise was estimated */
};

/* The strings last as long as the profiles. */
struct summary {
    const struct profile *profile;
    struct metric metric; /* a copy without formulas; no name if no metric can be summed */
    uint32_t workers, helpers;
    bool has_worker_per_rank; /* each rank has one worker, so the rank's name identifies it */
    bool has_worker_values;   /* several workers each have their own values of a time-like metric */
    struct run_length run_length;
    double length; /* the run's length in `metric`, but no less than any worker's total */
    bool is_time_like, is_cpu_time;
    bool is_time_range; /* the summary covers only a range of time */

    share_list activities, account; /* those with any cost, the largest first */
    struct efficiency efficiency;
    struct forecast forecast[FORECASTS]; /* zeroed for a GPU, or if no work is parallel */
    struct gpu_use gpu;
    struct metric gpu_metric; /* a copy of the metric `gpu.metric` */
    struct hang hang;
    id_list crowded_threads, crowded_cpus; /* the workers that share too few CPUs, and the CPUs */

    const struct series *series; /* or NULL */
    ARRAY(struct run_figures) runs;
    bool runs_are_elapsed; /* the runs' lengths are wall-clock times */
    struct verdict verdict;

    finding_list findings;
    bool may_skip_callers; /* frame pointers may have lost the caller of a costly library */
    bool has_estimates;    /* activities are estimated from a call graph's arcs */
    bool lacks_ranks;      /* the run communicates, but the profile has no per-rank values */
    double positive_sum, negative_sum; /* absolute sums by sign; 0 unless much is negative */
};

/* `existing` is a study of the same profiles, whose work is reused. Returns NULL on failure. */
struct summary *summary_new(const struct request *request, const profile_list *profiles,
                            const struct study *existing, const struct progress *progress,
                            struct error *error);
void summary_free(struct summary *summary);

/* Keeps only the parts of a request that a summary depends on. Free the result's settings. */
struct request summary_request(const struct request *request, const struct study *study);
