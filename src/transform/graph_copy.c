#include "transform/graph_copy.h"

#include "base/array.h"
#include "base/error.h"
#include "model/graph/solve.h"
#include "model/threads/thread_store.h"
#include "model/values.h"

struct profile *graph_copy_start(const struct profile *origin)
{
    struct profile *profile = profile_derive(origin);
    profile->graph.counts_self_calls = origin->graph.counts_self_calls;
    profile->graph.arcs_have_exclusive = origin->graph.arcs_have_exclusive;
    profile->graph.has_estimated_instructions = origin->graph.has_estimated_instructions;
    return profile;
}

struct profile *graph_copy_fill(struct profile *profile,
                                void (*carry)(void *state, const struct values *values,
                                              struct tally *tally, uint32_t thread),
                                void *state, struct pace *pace)
{
    const struct profile *origin = profile->origin;
    const struct threads *threads = &origin->threads;
    struct error *error = pace->error;
    struct tally tally = {0};
    profile->pace = pace;
    carry(state, &origin->values, &tally, 0);
    if (failed(error))
        tally_free(&tally);
    profile->threads.count = 1;
    tally_commit(&tally, profile, NULL);
    profile->threads.count = threads->count;

    for (uint32_t thread = 0; threads->reader && thread < threads->count && !failed(error);
         thread++) {
        struct values values = {0};
        pace->fraction = (double)thread / threads->count;
        if (pace_report(pace) &&
            threads->reader->read_thread(threads->state, thread, &values, error))
            carry(state, &values, &tally, thread);
        values_free(&values);
        tally_store(&tally, thread_store_of(&profile->threads));
        tally_clear(&tally);
    }
    tally_free(&tally);
    if (origin->graph.solved && pace_report(pace))
        graph_solve(profile, ARCS_ARE_MEASURED, pace);
    if (failed(error)) {
        profile_free(profile);
        return NULL;
    }
    array_each (node, &profile->graph.nodes)
        node->estimated |= node->kind == KIND_CYCLE;
    profile_finish(profile);
    return profile;
}
