#include "load/id_tuple.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

void id_tuple_apply(struct profile *profile, struct thread *thread, const char *kind,
                    uint64_t number)
{
    if (strcasecmp(kind, "NODE") == 0)
        thread->node = profile_string(profile, "node %" PRIu64, number);
    else if (strcasecmp(kind, "RANK") == 0)
        thread->rank = (int64_t)number;
    else if (strcasecmp(kind, "THREAD") == 0 || strcasecmp(kind, "GPUSTREAM") == 0)
        thread->number = (int64_t)number;
    if (strncasecmp(kind, "GPU", strlen("GPU")) == 0)
        thread->kind = THREAD_GPU_STREAM;
}
