/* The combined contents of all logs of one recording. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/perf/binaries.h"
#include "load/perf/perf_samples.h"
#include "load/recording/spins.h"
#include "record/log_format.h"

enum { WALL_TIME, CPU_TIME };

/* The fields before `code` are the hash key. */
struct job_module {
    name_id path, build_id;
    uint64_t written;
    struct code_file code; /* its `module` is NO_NAME until the file has been looked for */
};

/* The fields before `end` are the hash key. */
struct job_site {
    uint64_t address;
    uint32_t module;
    name_id name;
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
    uint32_t state_sites[STATE_MOVED]; /* of the frames that stand for a state, plus one */
    struct spins spins;

    name_id name; /* the job's name in the first log */
    size_t other_jobs, unended_logs;
    uint64_t rank_count;
    uint64_t totals[LOG_TOTAL_LIMIT];
    double seconds[2],
        periods[2]; /* by metric: the summed spans, in seconds and in sampling periods */
    double unseen_cpu_time, recorder_load;
};

/* Both return a position in the job's list. A frame that has only a name is in the module whose
 * path is NO_NAME. */
uint32_t job_module(struct job *job, struct job_module module);
/* This also fills in the module and the code file of each call. */
uint32_t job_site(struct job *job, uint32_t module, uint64_t address, const perf_call_list *calls);

/* The path to which time in this state is charged: the thread's stack, with a frame for the state
 * below it if needed. */
uint32_t job_path_of_state(struct job *job, uint32_t path, enum log_state state);

/* Call it once all logs are read. */
void job_make_tree(struct job *job);
void job_free(struct job *job);
