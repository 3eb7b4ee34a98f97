/* Finds the jobs that this user is running on this node. */
#pragma once

#include "base/array.h"
#include "record/proc.h"

struct running_job {
    id_list roots;               /* the processes from which all others descend */
    char command[COMMAND_BYTES]; /* of the process that has used the most CPU time */
    uint32_t processes, ranks;
    double cpu_time, age; /* in seconds */
    char *folder;         /* into which proftree --run is recording it, or NULL */
};

typedef ARRAY(struct running_job) job_list;

/* The busiest first. Where some have ranks or have used CPU time, the idle ones are left out. */
job_list jobs_find(void);
void jobs_free(job_list *jobs);
