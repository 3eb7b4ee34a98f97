/* The combined contents of all logs of one recording. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/perf/binaries.h"
#include "load/perf/perf_samples.h"
#include "load/recording/spins.h"
#include "record/log_format.h"

enum { WALL_TIME, CPU_TIME }; /* the metrics */

/* The fields before `code` are the hash key. */
struct job_module {
    name_id path, build_id;
    uint64_t mtime;        /* the file's modification time, in seconds */
    struct code_file code; /* its binary; `code.module` is NO_NAME until that has been looked for */
};

/* One entry of a stack: an address in a module, or only a name. The fields before `end`, which only
 * marks their end, are the hash key. */
struct job_site {
    uint64_t address;
    uint32_t module; /* an index in job.modules */
    name_id name;    /* of its innermost call */
    char end;
};

struct job {
    struct load *load;
    struct profile *profile;
    struct perf_samples samples; /* the stacks, as paths of sites */
    struct binaries binaries;

    ARRAY(struct job_module) modules;
    ARRAY(struct job_site) sites;
    struct index module_index, site_index;
    uint32_t state_sites[STATE_MOVED]; /* by state: its frame's site plus one, or 0 until used */
    struct spins spins;

    name_id name;                     /* the job's name in the first log that has one */
    size_t other_jobs;                /* the number of logs with another job name */
    size_t unended_logs;              /* the number of logs without an end record */
    uint64_t rank_count;              /* the size of the MPI job, as the logs state it */
    uint64_t totals[LOG_TOTAL_LIMIT]; /* sums, but maxima for peak memory and throttling */
    /* By metric: the sum of all spans in seconds, and of their sampled time in sampling periods. */
    double seconds[2], periods[2];
    double unseen_cpu_time; /* seconds of CPU time that no span accounts for */
    double recorder_load;   /* the largest fraction of a core that a recorder used */
};

/* Returns the index of a module, and adds it if it is new. A frame that has only a name is in the
 * module whose path is NO_NAME. */
uint32_t job_module(struct job *job, struct job_module module);
/* Returns the index of a site. A new site is added with copies of `calls`, whose address, module
 * and code file are filled in. */
uint32_t job_site(struct job *job, uint32_t module, uint64_t address, const perf_call_list *calls);

/* Returns the path to which time in this state is charged. That is the thread's stack `path`, and
 * for some states one more frame, such as <system time>. */
uint32_t job_state_path(struct job *job, uint32_t path, enum log_state state);

/* Gives the profile its tree, and marks the activities of the frames that stand for states. Call it
 * once all logs are read. */
void job_make_tree(struct job *job);
void job_free(struct job *job);
