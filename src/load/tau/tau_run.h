/* The contents of all files of one TAU run, whether they were text or XML. */
#pragma once

#include "base/array.h"
#include "load/loader.h"
#include "load/rank_files.h"
#include "load/tau/tau_facts.h"
#include "load/tau/tau_paths.h"
#include "model/tally.h"
#include "model/threads/thread_store.h"

/* TAU writes -1 for a process that never set its node number. */
#define UNSET_NODE UINT64_MAX

/* The fields before `source` are the hash key. */
struct tau_thread {
    uint64_t node, context, thread; /* TAU's "node" is the rank, and not a host */
    uint64_t file_name;             /* the file's name_id if its name lacks those numbers; else 0 */
    const struct input *source;     /* the first file with its values */
    uint32_t metric_count;          /* how many metrics it has values of */
};

/* One metric's values of an entry. */
struct tau_entry {
    uint32_t path, metric;
    double calls, exclusive, inclusive; /* for a sampled entry, `calls` is the number of samples */
};

/* TAU_TIMERS holds the entries as they were read. TAU_ROOTS holds the part of each flat entry that
 * ran as a root, and the total at EMPTY_PATH. */
enum tau_source { TAU_TIMERS, TAU_ROOTS, TAU_SOURCE_COUNT };

struct tau_run {
    struct load *load;
    struct profile *profile;
    struct tau_paths paths;
    struct tau_facts facts;

    ARRAY(struct tau_thread) threads;
    struct index thread_index;
    struct map metrics;          /* from a name to the profile's metric */
    struct map inputs_by_metric; /* from a thread and a metric to the index of their input */

    /* The stores' slots are paths. Every timer entry has a cell for its calls. */
    struct thread_store *stores[TAU_SOURCE_COUNT];
    ARRAY(bool) in_store[TAU_SOURCE_COUNT]; /* by path: some thread has cells there */
    /* The samples' exclusive cells, by path. tau_finish_run moves them to metrics of their own. */
    struct tally samples;

    double sample_count; /* over all threads */

    struct map hosts;             /* from a process to its host's name */
    struct first_program program; /* for the warning that the files are of different programs */

    uint32_t max_path_length; /* the most timers in any call path */
    bool has_phases;          /* some entry is in the group TAU_PHASE */
    bool has_user_timers;     /* false if all timers are KTAU's, which measure the kernel */
};

/* These two return the index of a thread or metric, and add it if it is new. */
uint32_t tau_thread(struct tau_run *run, struct tau_thread thread);
uint32_t tau_metric(struct tau_run *run, const char *name);

/* Records that a file holds a thread's values of a metric. Fails if another file already did. */
bool tau_register_input(struct tau_run *run, uint32_t thread, uint32_t metric,
                        const struct input *input);

/* Returns an entry's path, or EMPTY_PATH if it only repeats other entries. `groups` are separated
 * by "|". */
uint32_t tau_entry_path(struct tau_run *run, const char *name, size_t size, const char *groups);
void tau_add_entry(struct tau_run *run, uint32_t thread, struct tau_entry entry);

/* Reads a number that is delimited by white space. A negative one counts as 0. Returns false if
 * there is none, or if it is so large that sums could overflow. */
bool tau_scan_value(const char **at, double *value);

/* Gives the profile its threads, its facts and the sampled metrics. */
void tau_finish_run(struct tau_run *run);

static inline bool tau_run_has(const struct tau_run *run, enum tau_source source, uint32_t path)
{
    return path < run->in_store[source].count && run->in_store[source].items[path];
}

/* Adds one cell to one of the run's stores. */
void tau_store(struct tau_run *run, enum tau_source source, uint32_t thread, uint32_t path,
               uint32_t column, double value);

void tau_run_free(struct tau_run *run);
