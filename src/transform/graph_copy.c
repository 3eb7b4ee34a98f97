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

void graph_copy_sum(struct profile *profile, graph_carrier *carry, void *state, struct pace *pace)
{
    struct tally tally = {0};
    profile->pace = pace;
    carry(state, &profile->origin->values, &tally, 0);
    if (failed(pace->error))
        tally_free(&tally);
    profile->threads.count = 1;
    tally_commit(&tally, profile, NULL);
    profile->threads.count = profile->origin->threads.count;
}

void graph_copy_thread(const struct profile *origin, uint32_t thread, graph_carrier *carry,
                       void *state, struct thread_store *store, struct error *error)
{
    struct values values = {0};
    struct tally tally = {0};
    if (origin->threads.reader->read_thread(origin->threads.state, thread, &values, error))
        carry(state, &values, &tally, thread);
    values_free(&values);
    tally_store(&tally, store);
    tally_free(&tally);
}

void graph_copy_threads(struct profile *profile, graph_carrier *carry, void *state,
                        struct pace *pace)
{
    const struct threads *threads = &profile->origin->threads;
    for (uint32_t thread = 0; threads->reader && thread < threads->count && !failed(pace->error);
         thread++) {
        pace->fraction = (double)thread / threads->count;
        if (pace_report(pace))
            graph_copy_thread(profile->origin, thread, carry, state,
                              thread_store_of(&profile->threads), pace->error);
    }
}

struct profile *graph_copy_finish(struct profile *profile, struct pace *pace)
{
    if (profile->origin->graph.solved && pace_report(pace))
        graph_solve(profile, ARCS_ARE_MEASURED, pace);
    if (failed(pace->error)) {
        profile_free(profile);
        return NULL;
    }
    array_each (node, &profile->graph.nodes)
        node->estimated |= node->kind == KIND_CYCLE;
    profile_finish(profile);
    return profile;
}
