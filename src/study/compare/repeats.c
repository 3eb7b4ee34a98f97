#include "study/compare/repeats.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "study/run.h"
#include "study/threads/run_cache.h"
#include "study/threads/run_length.h"
#include "transform/mean.h"

#include <math.h>
#include <stdlib.h>

static double elapsed_time(const struct profile *profile, const struct progress *progress,
                           struct error *error)
{
    struct run run = {0};
    double elapsed = NAN;
    if (run_open(&run, profile, profile, (id_list){0}, progress, error)) {
        run.context = &(struct run_context){.progress = &progress, .error = error};
        run.ledger_metric = run_choose_metric(&run, true);
        if (run.ledger_metric != NO_ID)
            elapsed = run_length(&run, run.ledger_metric).elapsed;
        run_cache_clear(&run);
    }
    run_close(&run);
    return elapsed;
}

struct profile *repeats_combine(profile_list *repeats, const struct progress *progress,
                                struct error *error)
{
    if (repeats->count == 1)
        return array_pop(repeats);
    double *elapsed = allocate(repeats->count, sizeof *elapsed);
    for (size_t at = 0; at < repeats->count && !failed(error); at++)
        elapsed[at] = elapsed_time(repeats->items[at], progress, error);
    struct profile *mean =
        failed(error) ? NULL : mean_of_repeats(repeats, elapsed, progress, error);
    free(elapsed);
    while (repeats->count)
        profile_free(array_pop(repeats));
    return mean;
}
