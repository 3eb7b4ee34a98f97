/* What a job launcher, such as mpirun or srun, tells a process through its environment. */
#pragma once

#include "base/bytes.h"

#include <stdint.h>

/* A process's rank in a parallel job. */
struct placement {
    bool has_rank;
    uint64_t rank, rank_count;  /* the count is 0 if it is unknown */
    const char *binding_option; /* the launcher's option for giving each thread a core, or NULL */
};

/* The environment is as in /proc/PID/environ: each NAME=VALUE is followed by a NUL. */
struct placement launcher_placement(struct bytes environment);

/* Returns a new string that identifies this process's job in file names. It is the same for all
 * ranks, and differs between jobs if the launcher tells them apart. */
char *launcher_job_name(struct bytes environment);
