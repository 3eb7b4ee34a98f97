#include "transform/graph_copy.h"

#include "base/array.h"
#include "base/error.h"
#include "model/graph/solve.h"
#include "model/threads/thread_store.h"
#include "model/values.h"

struct profile *graph_copy_start(const struct profile *origin, const struct progress *progress,
                                 const char *phase)
{
    struct profile *profile = profile_derive(origin);
    profile_set_progress(profile, progress, phase);
    profile->graph.counts_self_calls = origin->graph.counts_self_calls;
    profile->graph.arcs_have_exclusive = origin->graph.arcs_have_exclusive;
    profile->graph.has_estimated_instructions = origin->graph.has_estimated_instructions;
    return profile;
}

void graph_copy_sum(struct profile *profile, graph_value_copier *copy_values, void *state)
{
    struct tally tally = {0};

    copy_values(state, &profile->origin->values, &tally, 0);
    if (!profile_is_ok(profile))
        tally_free(&tally);
    /* The tally holds only the sum, so it is committed as if the profile had a single thread. */
    profile->threads.count = 1;
    tally_commit(&tally, profile, NULL);
    profile->threads.count = profile->origin->threads.count;
}

void graph_copy_thread(const struct profile *origin, uint32_t thread,
                       graph_value_copier *copy_values, void *state, struct thread_store *store,
                       struct error *error)
{
    struct values values = {0};
    struct tally tally = {0};
    if (origin->threads.reader->read_thread(origin->threads.state, thread, &values, error))
        copy_values(state, &values, &tally, thread);
    values_free(&values);
    tally_copy_to_store(&tally, store);
    tally_free(&tally);
}

void graph_copy_threads(struct profile *profile, graph_value_copier *copy_values, void *state)
{
    const struct threads *threads = &profile->origin->threads;
    for (uint32_t thread = 0; threads->reader && thread < threads->count && profile_is_ok(profile);
         thread++) {
        profile->meter.fraction = (double)thread / threads->count;
        if (meter_report(&profile->meter))
            graph_copy_thread(profile->origin, thread, copy_values, state,
                              thread_store_ensure(&profile->threads), &profile->error);
    }
}

struct profile *graph_copy_finish(struct profile *profile, struct error *error)
{
    if (profile->origin->graph.solved && meter_report(&profile->meter))
        graph_solve(profile, ARCS_ARE_MEASURED);
    if (!profile_is_ok(profile)) {
        fail(error, "%s", profile->error.text);
        profile_free(profile);
        return NULL;
    }
    array_each (node, &profile->graph.nodes)
        node->estimated |= node->kind == KIND_CYCLE;
    profile_finish(profile);
    return profile;
}
