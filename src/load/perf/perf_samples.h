/* Builds a tree from perf's samples, for the readers of perf's text and of perf.data. The loader
 * of the recorder's logs uses it too.
 *
 * A reader numbers each distinct address as a "site", and passes stacks as lists of sites. perf's
 * readers say only at the end which calls (frames, inlined ones included) each site stands for. So
 * each address is resolved once, with the information of all files. */
#pragma once

#include "base/array.h"
#include "load/loader.h"
#include "load/perf/perf_call.h"
#include "load/perf/schedule.h"
#include "model/merger.h"
#include "model/profile.h"
#include "symbols/symbols.h"

struct perf_sample {
    name_id command, event;
    int64_t process, thread; /* or UNKNOWN_NUMBER */
    bool has_period;         /* `weight` is in the event's unit, and not a count of samples */
    double weight;           /* the sample's cost */
    int64_t time;            /* in nanoseconds, or NO_TIME */
    uint32_t cpu;            /* or NO_CPU */
};

/* A thread of the recording. It is added to the profile when its first sample is read. */
struct perf_thread {
    uint32_t profile_index; /* its index among the profile's threads, or NO_ID */
    struct perf_schedule schedule;
};

/* The totals of one metric over all samples so far. */
struct perf_event_sum {
    uint64_t samples;
    double weight;
    uint32_t sum_metric; /* the metric that adds up this event over all kinds of core, or NO_ID */
    bool is_off_cpu;     /* its samples are waits, weighted by their length */
};

struct perf_samples {
    struct load *load;
    struct profile *profile;
    struct symbols listing; /* read from the file of --symbols */
    bool brief_names;       /* C++ names from the listing lose their parameters */

    struct merger paths; /* the stacks; `procedure` is a command in a root, and a site elsewhere */
    size_t input;        /* the current file's index among the inputs */
    struct thread file;  /* what the current file's threads have in common, such as their node */
    ARRAY(struct perf_thread) threads;
    struct map thread_by_id; /* from an id in the current file to an index in `threads` */
    int64_t latest_time;     /* the time of the current file's latest sample, or NO_TIME */
    struct map metrics;      /* from an event's name to its metric */
    ARRAY(struct perf_event_sum) sums; /* by metric */
    uint64_t count, lost;              /* the samples that were read, and that perf lost */
    bool skips_times;                  /* times are not wanted, or one could not be stored */
    bool has_summed_waits;             /* there are off-CPU samples without a time */

    perf_call_list calls; /* the calls of all sites in order, each site's innermost first */
    id_list site_ends;    /* by site: the index in `calls` after its last call */
};

/* Reads the listing of --symbols, if any. Call perf_samples_free even on failure. */
bool perf_samples_open(struct perf_samples *samples, struct load *load);
void perf_samples_start_file(struct perf_samples *samples, size_t input);

/* Adds a sample's cost to its thread and stack. The stack holds sites, innermost first. */
void perf_samples_add(struct perf_samples *samples, const struct perf_sample *sample,
                      const id_list *stack);

/* Records a context switch of the thread with this id. */
void perf_samples_switch(struct perf_samples *samples, int64_t thread, int64_t time,
                         enum context_switch change);

/* Assigns the calls that were pushed onto `calls` since the previous site to the next site. Call it
 * once for each site, in the order of their numbers. */
void perf_samples_end_site(struct perf_samples *samples);

/* Returns, by site, the fraction of the first metric's cost whose innermost frame is that site. The
 * caller frees the array. */
double *perf_samples_shares(const struct perf_samples *samples, size_t sites);

/* Completes the profile. Call it once all sites have their calls. */
void perf_samples_commit(struct perf_samples *samples);
/* The part of perf_samples_commit that builds the tree, costs and times. */
void perf_samples_make_tree(struct perf_samples *samples);
void perf_samples_free(struct perf_samples *samples);
