#include "study/threads/workers.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "classify/origin.h"
#include "model/profile.h"
#include "model/threads/thread.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The categories in which a thread's cost is added up. One cost can be in several. */
enum category {
    ON_ALL,
    ON_USEFUL, /* not threading, communication, idleness or waiting for a core */
    ON_THREADING,
    ON_COMMUNICATION,
    IN_OWN_CODE,
    IN_MAIN,
    IN_TEAM,   /* under a frame of OpenMP or of another pool for parallel loops */
    IN_HELPER, /* in a launcher, or in a runtime's background thread */
    IN_LOCKS,  /* in a lock that the user's code called */
    CATEGORY_COUNT
};

/* Sets each thread's `group`, unless `roles` is NULL. Returns the number of groups. */
static uint32_t number_groups(const struct profile *profile, struct worker_role *roles)
{
    struct map groups = {0};
    for (uint32_t thread = 0; thread < profile->threads.count; thread++) {
        struct thread identity = profile_thread(profile, thread);
        uint64_t key =
            identity.rank != UNKNOWN_NUMBER ? (uint64_t)identity.rank : ~(uint64_t)identity.process;
        /* A file counts as a rank even if it has no rank number. */
        key = identity.file && identity.rank == UNKNOWN_NUMBER ? (uintptr_t)identity.file : key;
        if (map_get(&groups, key) == NO_ID)
            map_put(&groups, key, (uint32_t)groups.pairs.count);
        if (roles)
            roles[thread].group = map_get(&groups, key);
    }
    uint32_t count = (uint32_t)groups.pairs.count;
    map_free(&groups);
    return count;
}

bool workers_need_ledger(const struct profile *profile)
{
    if (profile->threads.count < 2)
        return false;
    for (uint32_t thread = 0; thread < profile->threads.count; thread++)
        if (!thread_has_rank(profile_thread(profile, thread)))
            return true;
    return number_groups(profile, NULL) < profile->threads.count;
}

static unsigned category_mask(struct frame_class frame_class)
{
    uint32_t activity = frame_class.activity;
    enum category by_activity = activity == ACTIVITY_THREADING       ? ON_THREADING
                                : activity == ACTIVITY_COMMUNICATION ? ON_COMMUNICATION
                                : activity == ACTIVITY_IDLE || activity == ACTIVITY_CORE_WAIT
                                    ? ON_ALL
                                    : ON_USEFUL;
    return 1U << ON_ALL | 1U << by_activity | (frame_class.owner ? 1U << IN_OWN_CODE : 0) |
           (frame_class.flags & FRAME_IN_MAIN ? 1U << IN_MAIN : 0) |
           (frame_class.flags & FRAME_IN_PARALLEL ? 1U << IN_TEAM : 0) |
           (frame_class.flags & FRAME_IN_LOCK && frame_class.owner ? 1U << IN_LOCKS : 0) |
           (frame_class.flags & FRAME_IN_HELPER ? 1U << IN_HELPER : 0);
}

typedef double category_costs[CATEGORY_COUNT];

/* Returns each thread's cost in each category. To read each charge only once, charges are first
 * summed by their combination of categories. */
static category_costs *measure_categories(const struct ledger *ledger, uint32_t count)
{
    double *combinations[1U << CATEGORY_COUNT] = {0};
    array_each (charge, &ledger->charges) {
        double **sums = &combinations[category_mask(charge->frame_class)];
        *sums = *sums ? *sums : allocate(count, sizeof **sums);
        ledger_add_by_thread(ledger, charge, *sums);
    }
    category_costs *table = allocate(count, sizeof *table);
    for (unsigned combination = 0; combination < COUNT_OF(combinations); combination++) {
        for (uint32_t thread = 0; combinations[combination] && thread < count; thread++)
            for (enum category category = 0; category < CATEGORY_COUNT; category++)
                table[thread][category] +=
                    combination >> category & 1 ? combinations[combination][thread] : 0;
        free(combinations[combination]);
    }
    return table;
}

/* Whether a thread is a helper. `max` has the largest cost of any CPU thread in each category.
 * `max_useful_in_rank` is the largest useful cost in the thread's rank, or among all threads if it
 * has no rank. */
static bool is_helper(const category_costs costs, const category_costs max,
                      double max_useful_in_rank, bool is_main)
{
    const double tiny_share = 0.01;
    const double small_share = 0.05;
    if (costs[IN_TEAM] > 0 || costs[IN_LOCKS] > small_share * max[ON_ALL])
        return false;
    if (costs[IN_HELPER] > costs[ON_ALL] / 2 || costs[ON_ALL] <= tiny_share * max[ON_ALL])
        return true;
    /* A main thread that only starts and joins others is a helper. One that mostly waits for other
     * ranks is a worker. */
    if (is_main)
        return costs[ON_USEFUL] < tiny_share * max_useful_in_rank &&
               costs[ON_COMMUNICATION] < costs[ON_ALL] / 2;
    if (costs[IN_OWN_CODE] == 0)
        return costs[ON_USEFUL] < small_share * max[ON_USEFUL] ||
               costs[ON_USEFUL] < small_share * costs[ON_ALL];
    return costs[ON_USEFUL] < tiny_share * costs[ON_ALL] &&
           costs[ON_USEFUL] < small_share * max[ON_USEFUL];
}

/* A launcher such as mpirun is also recognised by its command, since its stacks may be
 * incomplete. */
static bool is_named_like_launcher(struct thread identity, const category_costs costs)
{
    return identity.command && origin_is_launcher(identity.command) &&
           costs[IN_OWN_CODE] < costs[ON_ALL] / 2;
}

static void assign_roles(const struct profile *profile, category_costs *table,
                         struct worker_role *roles, uint32_t groups)
{
    uint32_t count = profile->threads.count;
    category_costs max = {0};
    double *max_useful = allocate(groups, sizeof *max_useful);
    for (uint32_t thread = 0; thread < count; thread++) {
        if (profile_thread(profile, thread).kind != THREAD_CPU)
            continue;
        for (enum category category = 0; category < CATEGORY_COUNT; category++)
            max[category] = fmax(max[category], table[thread][category]);
        max_useful[roles[thread].group] =
            fmax(max_useful[roles[thread].group], table[thread][ON_USEFUL]);
    }
    for (uint32_t thread = 0; thread < count; thread++) {
        struct thread identity = profile_thread(profile, thread);
        struct worker_role *role = &roles[thread];
        role->is_in_team = table[thread][IN_TEAM] > 0;
        /* On Linux, the main thread's id equals the process id. If those ids are unknown, the main
         * thread is one that runs main, unless it is a later thread of its rank's team, whose
         * stacks may be shown under main too. A CPU thread numbered 0 is main in any case. */
        bool has_system_ids = identity.process != UNKNOWN_NUMBER && identity.number > 1;
        bool is_later_team_thread =
            role->is_in_team && identity.number > 0 && thread_has_rank(identity) && !identity.file;
        role->is_main = has_system_ids ? identity.number == identity.process
                                       : table[thread][IN_MAIN] > 0 && !is_later_team_thread;
        role->is_main |= identity.number == 0 && identity.kind == THREAD_CPU;
        role->is_main &= !identity.is_duplicate;
        double max_useful_in_rank =
            thread_has_rank(identity) ? max_useful[role->group] : max[ON_USEFUL];
        role->is_worker = identity.kind == THREAD_CPU && !identity.is_duplicate &&
                          !is_named_like_launcher(identity, table[thread]) &&
                          !is_helper(table[thread], max, max_useful_in_rank, role->is_main);
    }
    free(max_useful);
}

static bool is_better_fallback(const struct profile *profile, category_costs *table,
                               uint32_t thread, uint32_t best)
{
    if (best == NO_ID)
        return true;
    struct thread candidate = profile_thread(profile, thread);
    struct thread other = profile_thread(profile, best);
    if ((candidate.kind == THREAD_CPU) != (other.kind == THREAD_CPU))
        return candidate.kind == THREAD_CPU;
    if (candidate.is_duplicate != other.is_duplicate)
        return other.is_duplicate;
    return table[thread][ON_ALL] > table[best][ON_ALL];
}

/* Makes the busiest CPU thread a worker in each rank that has no worker. If the whole run has none,
 * the same is done in each process, and a group without a CPU thread takes all its GPU streams. */
static void ensure_workers(const struct profile *profile, category_costs *table,
                           struct worker_role *roles, uint32_t groups)
{
    uint32_t count = profile->threads.count;
    uint32_t *fallbacks =
        memset(allocate(groups, sizeof *fallbacks), 0xff, groups * sizeof *fallbacks);
    bool *has_worker = allocate(groups, sizeof *has_worker);
    for (uint32_t thread = 0; thread < count; thread++) {
        uint32_t group = roles[thread].group;
        has_worker[group] |= roles[thread].is_worker;
        if (is_better_fallback(profile, table, thread, fallbacks[group]))
            fallbacks[group] = thread;
    }
    bool has_any = memchr(has_worker, true, groups) != NULL;
    for (uint32_t thread = 0; thread < count; thread++) {
        struct thread identity = profile_thread(profile, thread);
        uint32_t group = roles[thread].group;
        bool is_fallback = fallbacks[group] == thread ||
                           profile_thread(profile, fallbacks[group]).kind == THREAD_GPU_STREAM;
        roles[thread].is_worker |=
            !has_worker[group] && is_fallback && identity.kind != THREAD_IO_SERVER &&
            (thread_has_rank(identity) ? identity.kind == THREAD_CPU || !has_any : !has_any);
    }
    free(has_worker);
    free(fallbacks);
}

/* A thread that works while the main thread waits for it, as PyTorch's backward thread does, forms
 * one worker with the main thread, if the profile has times. This sets every thread's `lead`. */
static void merge_alternating_threads(const struct profile *profile, struct worker_role *roles,
                                      uint32_t groups)
{
    uint32_t count = profile->threads.count;
    uint32_t *mains = memset(allocate(groups, sizeof *mains), 0xff, groups * sizeof *mains);
    for (uint32_t thread = 0; thread < count; thread++) {
        uint32_t *main = &mains[roles[thread].group];
        if (roles[thread].is_worker &&
            (*main == NO_ID || (roles[thread].is_main && !roles[*main].is_main)))
            *main = thread;
    }
    for (uint32_t thread = 0; thread < count; thread++) {
        struct worker_role *role = &roles[thread];
        bool joins = !role->is_worker && profile_thread(profile, thread).is_duplicate &&
                     mains[role->group] != NO_ID && profile->times.reader;
        role->lead = joins ? mains[role->group] : thread;
        role->is_worker |= joins;
    }
    free(mains);
}

struct worker_role *workers_find(const struct profile *profile, const struct ledger *ledger)
{
    uint32_t count = profile->threads.count;
    struct worker_role *roles = allocate(count, sizeof *roles);
    uint32_t groups = number_groups(profile, roles);
    if (ledger) {
        category_costs *table = measure_categories(ledger, count);
        assign_roles(profile, table, roles, groups);
        ensure_workers(profile, table, roles, groups);
        free(table);
    }
    bool has_any = false;
    for (uint32_t thread = 0; thread < count; thread++) {
        if (!ledger)
            roles[thread] = (struct worker_role){
                .is_worker = profile_thread(profile, thread).kind != THREAD_IO_SERVER,
                .is_main = true,
                .group = roles[thread].group};
        has_any |= roles[thread].is_worker;
    }
    for (uint32_t thread = 0; !has_any && thread < count; thread++)
        roles[thread].is_worker = true;
    merge_alternating_threads(profile, roles, groups);
    return roles;
}
