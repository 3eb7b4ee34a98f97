/* The teams of a run: workers that share one job, and so may wait for each other. They are found by
 * what the workers run and when, never by the names of their threads. */
#pragma once

#include "analysis/attribution.h"
#include "base/array.h"

struct team {
    id_list members; /* workers */
    /* A main thread that starts the members and takes no part in their job, or NO_ID. Their waiting
     * for it can be a delay, but its own waiting for them is normal. */
    uint32_t starter;
    /* The team's waits delay the run: it has much work, a parallel runtime, or long lock waits. */
    bool is_critical;
    bool has_runtime; /* it has MPI ranks or pool threads, which are meant to run side by side */
};

/* Every worker is a member of exactly one team. */
typedef ARRAY(struct team) team_list;

/* The caller frees the list and each team's members. */
team_list teams_find(const struct attribution *table);

static inline struct worker_role role_of_worker(const struct attribution *table, uint32_t worker)
{
    return table->run->roles[thread_of_worker(table, worker)];
}

struct cost_stats {
    double min, mean, max, sum;
    uint32_t argmax; /* the worker with the largest cost */
};

/* `costs` is indexed by worker. The list must have at least one worker. */
struct cost_stats worker_stats(const id_list *workers, const double *costs);
