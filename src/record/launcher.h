/* What a launcher tells a process through its environment. */
#pragma once

#include "base/bytes.h"

#include <stdint.h>

struct placement {
    bool has_rank;
    uint64_t rank, rank_count;  /* the count is 0 if it is not told */
    const char *binding_option; /* the launcher's way to give each thread a core, or NULL */
};

/* The environment is as in /proc/PID/environ: each NAME=VALUE is followed by a NUL. */
struct placement launcher_placement(struct bytes environment);

/* A word for a file's name, which all ranks of this process's job agree on, and which differs from
 * one job to the next as far as the launcher allows. For the caller to free. */
char *launcher_job_name(struct bytes environment);
