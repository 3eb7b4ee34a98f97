#include "load/cube/regions.h"

#include "base/memory.h"

#include <fnmatch.h>

/* These are shell patterns, and the first match is used. A construct that holds the user's code,
 * such as a parallel loop, is compute. A critical or ordered region is entered before its lock is
 * taken, and has the user's code in a child region, so its exclusive time is waiting. */
static const struct {
    const char *name, *paradigm, *role;
    enum activity activity;
} hints[] = {
    {"COMPUTE IDLE", "*", "artificial", ACTIVITY_IDLE},
    {"*", "*", "artificial", ACTIVITY_COMPUTE},
    {"*", "*", "file io*", ACTIVITY_IO},
    {"*", "io", "*", ACTIVITY_IO},
    {"*", "mpi", "*", ACTIVITY_COMMUNICATION},
    {"*", "shmem", "*", ACTIVITY_COMMUNICATION},
    {"*", "memory", "*", ACTIVITY_MEMORY},
    {"*", "openmp", "*barrier", ACTIVITY_THREADING},
    {"*", "openmp", "wrapper", ACTIVITY_THREADING},
    {"*", "openmp", "critical", ACTIVITY_THREADING},
    {"*", "openmp", "ordered", ACTIVITY_THREADING},
    {"*", "openmp", "task wait", ACTIVITY_THREADING},
    {"*", "openmp", "flush", ACTIVITY_THREADING},
    {"*", "openmp", "task create", ACTIVITY_THREADING},
    {"*", "pthread", "wrapper", ACTIVITY_THREADING},
    {"*", "pthread", "thread *", ACTIVITY_THREADING},
    {"*", "cuda", "*barrier", ACTIVITY_GPU},
    {"*", "cuda", "wrapper", ACTIVITY_GPU},
    {"*", "hip", "*barrier", ACTIVITY_GPU},
    {"*", "hip", "wrapper", ACTIVITY_GPU},
    {"*", "opencl", "wrapper", ACTIVITY_GPU},
    {"*", "openacc", "*", ACTIVITY_GPU},
};

enum activity region_activity(const char *name, const char *paradigm, const char *role)
{
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (fnmatch(hints[i].paradigm, paradigm, 0) == 0 && fnmatch(hints[i].role, role, 0) == 0 &&
            fnmatch(hints[i].name, name, 0) == 0)
            return hints[i].activity;
    return ACTIVITY_COMPUTE;
}
