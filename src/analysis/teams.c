#include "analysis/teams.h"

#include "analysis/thresholds.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/sets.h"
#include "model/profile.h"
#include "model/threads/thread.h"
#include "model/time/range.h"
#include "model/time/times.h"

#include <math.h>
#include <stdlib.h>

struct cost_stats worker_stats(const id_list *workers, const double *costs)
{
    struct cost_stats stats = {.min = INFINITY, .argmax = workers->items[0]};
    array_each (worker, workers) {
        stats.min = fmin(stats.min, costs[*worker]);
        stats.sum += costs[*worker];
        stats.argmax = costs[*worker] > costs[stats.argmax] ? *worker : stats.argmax;
    }
    stats.mean = stats.sum / (double)workers->count;
    stats.max = costs[stats.argmax];
    return stats;
}

struct team_search {
    const struct attribution *table;
    uint32_t *sets;    /* a union-find of the workers */
    double *work;      /* by worker */
    bool *has_runtime; /* by worker */
    struct map mains;  /* the main thread's worker, by process */
};

/* Joins the worker to the first one that had this key. `firsts` maps each key to that worker. */
static void join_by_key(struct team_search *search, struct map *firsts, uint64_t key,
                        uint32_t worker)
{
    if (map_get(firsts, key) == NO_ID)
        map_put(firsts, key, worker);
    sets_join(search->sets, map_get(firsts, key), worker);
}

/* Joins the ranks of a job, and the threads of a process that run its parallel loops. */
static void join_by_runtime(struct team_search *search)
{
    const uint64_t ranks_key = UINT64_MAX;
    const struct attribution *table = search->table;
    double *communication = costs_by_worker(
        table, (struct item_filter){.activity_plus_one = ACTIVITY_COMMUNICATION + 1});
    bool communicates = table->activities.items[ACTIVITY_COMMUNICATION] > 0;
    struct map firsts = {0};
    for (uint32_t worker = 0; worker < table->worker_count; worker++) {
        struct worker_role role = role_of_worker(table, worker);
        struct thread thread = profile_thread(table->run->loaded, thread_of_worker(table, worker));
        bool is_rank = communication[worker] > 0 ||
                       (role.is_main && (communicates || thread_has_rank(thread)));
        if (is_rank && !table->run->loaded->has_separate_runs)
            join_by_key(search, &firsts, ranks_key, worker);
        if (role.is_in_team)
            join_by_key(search, &firsts, role.group, worker);
        if (role.is_main)
            map_put(&search->mains, role.group, worker);
        search->has_runtime[worker] = is_rank || role.is_in_team;
    }
    /* A team's master may have no sample inside a parallel region. */
    array_each (main, &search->mains.pairs)
        if (map_get(&firsts, main->key) != NO_ID)
            sets_join(search->sets, map_get(&firsts, main->key), main->id);
    map_free(&firsts);
    free(communication);
}

/* Whether two workers overlap for half the shorter life. Successive threads may overlap a bit. */
static bool lifetimes_overlap(const struct attribution *table, uint32_t a, uint32_t b)
{
    if (!table->lifetimes)
        return true;
    struct time_range one = table->lifetimes[a];
    struct time_range other = table->lifetimes[b];
    return (double)time_overlap(one, other) >=
           MAJORITY * fmin((double)(one.to - one.from), (double)(other.to - other.from));
}

/* Joins a process's threads that live side by side and do much of their work in one procedure. */
static void join_by_job(struct team_search *search)
{
    const struct attribution *table = search->table;
    struct job {
        uint32_t procedure, worker;
        double cost;
    };
    ARRAY(struct job) jobs = {0};
    struct index index = {0};
    for (size_t at = 0; at < table->items.count; at++) {
        const struct cost_item *item = item_at(table, at);
        const double *row = item_costs(table, at);
        for (uint32_t worker = 0; item->procedure && worker < table->worker_count; worker++) {
            if (item_class(item) != CLASS_WORK || row[worker] <= NEGLIGIBLE * search->work[worker])
                continue;
            struct job job = {item->procedure, worker, 0};
            uint32_t position = index_intern(&index, &jobs, &job, cost);
            jobs.items[position].cost += row[worker];
        }
    }
    struct map busiest = {0};
    for (int pass = 0; pass < 2; pass++) {
        array_each (job, &jobs) {
            if (job->cost < SUBSTANTIAL * search->work[job->worker])
                continue;
            uint64_t key = map_key(role_of_worker(table, job->worker).group, job->procedure);
            uint32_t other = map_get(&busiest, key);
            if (pass == 0 && (other == NO_ID || table->totals[job->worker] > table->totals[other]))
                map_put(&busiest, key, job->worker);
            else if (pass == 1 && lifetimes_overlap(table, job->worker, other))
                sets_join(search->sets, other, job->worker);
        }
    }
    map_free(&busiest);
    index_free(&index);
    array_free(&jobs);
}

/* Returns the team's starter; NO_ID for a lone worker, or a team with far less work than main. */
static uint32_t find_starter(struct team_search *search, const struct team *team)
{
    uint32_t first = team->members.items[0];
    uint32_t main = map_get(&search->mains, role_of_worker(search->table, first).group);
    if (team->members.count < 2 || main == NO_ID ||
        sets_find(search->sets, main) == sets_find(search->sets, first))
        return NO_ID;
    double work = worker_stats(&team->members, search->work).sum;
    return work >= SUBSTANTIAL * search->work[main] ? main : NO_ID;
}

team_list teams_find(const struct attribution *table)
{
    struct team_search search = {
        table, sets_new(table->worker_count),
        costs_by_worker(table, (struct item_filter){.classes = CLASS_WORK}),
        .has_runtime = allocate(table->worker_count, sizeof(bool))};
    if (table->worker_count > 1 && table->is_time_like) {
        join_by_runtime(&search);
        join_by_job(&search);
    }
    team_list teams = {0};
    struct map positions = {0};
    double max_work = 0;
    for (uint32_t worker = 0; worker < table->worker_count; worker++) {
        uint32_t set = sets_find(search.sets, worker);
        if (map_get(&positions, set) == NO_ID || !teams.items) {
            map_put(&positions, set, (uint32_t)teams.count);
            array_push(&teams, (struct team){0});
        }
        struct team *team = &teams.items[map_get(&positions, set)];
        array_push(&team->members, worker);
        team->has_runtime |= search.has_runtime[worker];
        max_work = fmax(max_work, search.work[worker]);
    }
    double *locks = costs_by_worker(table, (struct item_filter){.classes = CLASS_LOCK});
    array_each (team, &teams) {
        team->starter = find_starter(&search, team);
        double work = worker_stats(&team->members, search.work).max;
        work += team->starter == NO_ID ? 0 : search.work[team->starter];
        team->is_critical =
            work >= MAJORITY * max_work || (team->has_runtime && team->members.count > 1) ||
            !(max_work > 0) ||
            worker_stats(&team->members, locks).mean >= SUBSTANTIAL * table->net_length;
    }
    free(locks);
    map_free(&positions);
    map_free(&search.mains);
    free(search.has_runtime);
    free(search.work);
    free(search.sets);
    return teams;
}
