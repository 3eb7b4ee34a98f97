#include "analysis/cores.h"

#include "analysis/attribution.h"
#include "analysis/teams.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/sets.h"
#include "model/profile.h"
#include "model/time/range.h"
#include "model/time/times.h"

#include <math.h>
#include <stdlib.h>

static bool has_schedules(const struct attribution *table)
{
    return table->lifetimes && table->run->loaded->times.schedules;
}

void cores_from_switches(struct account *account)
{
    const struct attribution *table = account->table;
    bool has_switches = false;
    for (uint32_t worker = 0; has_schedules(table) && worker < table->worker_count; worker++) {
        bool is_critical = id_list_has_sorted(&account->critical, worker);
        array_each (record, schedule_of(table, worker)) {
            double cost =
                ns_to_cost(table, (double)time_overlap(record->when, table->lifetimes[worker]));
            has_switches |= record->kind == SCHEDULE_READY || record->kind == SCHEDULE_ASLEEP;
            if (record->kind == SCHEDULE_READY)
                account_move(account, worker, ITEM_UNRECORDED, ITEM_NO_CORE, cost);
            else if (record->kind == SCHEDULE_ASLEEP && is_critical)
                account->sleep_time += cost;
        }
    }
    account->sleep_time = has_switches ? account->sleep_time : NAN;
}

/* A worker's time on one CPU. The fields before `time` are its hash key. */
struct visit {
    const char *node;
    uint32_t cpu, worker;
    int64_t time;
};

typedef ARRAY(struct visit) visit_list;

/* Lists each worker's time by CPU, without brief stays such as one before the worker was pinned. */
static visit_list list_visits(const struct account *account)
{
    const struct attribution *table = account->table;
    visit_list visits = {0};
    struct index index = {0};
    array_each (worker, &account->critical) {
        const char *node =
            profile_thread(table->run->loaded, thread_of_worker(table, *worker)).node;
        const schedule_list *schedule = schedule_of(table, *worker);
        struct time_range stay = {.to = INT64_MAX};
        for (size_t at = schedule->count; at--;) {
            if (schedule->items[at].kind != SCHEDULE_CPU)
                continue;
            struct visit visit = {node, schedule->items[at].number, *worker, 0};
            uint32_t position = index_intern(&index, &visits, &visit, time);
            stay.from = schedule->items[at].when.from;
            visits.items[position].time += time_overlap(stay, table->lifetimes[*worker]);
            stay.to = stay.from;
        }
    }
    index_free(&index);
    size_t kept = 0;
    array_each (visit, &visits)
        if ((double)visit->time >
            NEGLIGIBLE * (double)time_overlap(table->lifetimes[visit->worker], ALL_TIME))
            visits.items[kept++] = *visit;
    visits.count = kept;
    return visits;
}

/* Groups workers that share CPUs. Returns a new array by worker, with a group at one member. */
static struct shared_cpus *group_by_cpus(const struct account *account)
{
    visit_list visits = list_visits(account);
    visit_list first_visits = {0};
    struct index index = {0};
    uint32_t *sets = sets_new(account->table->worker_count);
    array_each (visit, &visits) {
        uint32_t first = index_intern(&index, &first_visits, visit, worker);
        sets_join(sets, first_visits.items[first].worker, visit->worker);
    }
    struct shared_cpus *groups = allocate(account->table->worker_count, sizeof *groups);
    array_each (first, &first_visits)
        array_push(&groups[sets_find(sets, first->worker)].cpus, first->cpu);
    array_each (worker, &account->critical)
        array_push(&groups[sets_find(sets, *worker)].workers, *worker);
    free(sets);
    index_free(&index);
    array_free(&first_visits);
    array_free(&visits);
    return groups;
}

/* Whether the workers need their CPUs at the same time. Threads that mostly sleep may share a core
 * without harm, but those of a parallel runtime are meant to run at once. */
static bool compete_for_cpus(const struct account *account, const struct shared_cpus *group,
                             double load)
{
    bool has_runtime = false;
    array_each (team, &account->teams)
        has_runtime |= team->has_runtime && team->members.count > 1;
    return has_runtime || load >= MAJORITY * account->table->length * (double)group->cpus.count;
}

void cores_from_sharing(struct account *account)
{
    const struct attribution *table = account->table;
    if (!has_schedules(table))
        return;
    struct shared_cpus *groups = group_by_cpus(account);
    for (struct shared_cpus *group = groups; group < groups + table->worker_count; group++) {
        double cpus = (double)group->cpus.count;
        double load = cpus > 0 ? worker_stats(&group->workers, table->totals).sum : 0;
        if (cpus > 0 && group->workers.count > group->cpus.count &&
            compete_for_cpus(account, group, load)) {
            /* A worker lacked a core for at most as long as the others used an average CPU. */
            bool must_estimate = table->is_cpu_time && isnan(account->sleep_time);
            for (size_t at = 0; must_estimate && at < group->workers.count; at++) {
                uint32_t worker = group->workers.items[at];
                account_move(account, worker, ITEM_UNRECORDED, ITEM_NO_CORE,
                             (load - table->totals[worker]) / cpus);
            }
            if (group->workers.count > account->shared_cpus.workers.count) {
                struct shared_cpus smaller = account->shared_cpus;
                account->shared_cpus = *group;
                *group = smaller;
            }
        }
        array_free(&group->workers);
        array_free(&group->cpus);
    }
    array_sort(&account->shared_cpus.cpus, ids_ascending);
    free(groups);
}
