/* Finds the jobs that this user is running on this node. */
#pragma once

#include "base/array.h"
#include "record/proc.h"

struct running_job {
    id_list roots;                      /* the processes from which all others descend */
    char command[COMMAND_BYTES];        /* of the process that has used the most CPU time */
    uint32_t process_count, rank_count; /* on this node */
    double cpu_time, age; /* seconds: used by its live processes, and since a root started */
    char *folder;         /* the folder into which proftree --run is recording the job, or NULL */
};

typedef ARRAY(struct running_job) job_list;

/* Lists the jobs, the busiest first. A job is idle if it has no ranks and has used very little CPU
 * time for its age. Idle jobs are listed only if all jobs are idle. */
job_list jobs_find(void);
void jobs_free(job_list *jobs);
