#include "analysis/account.h"

#include "analysis/attribution.h"
#include "analysis/blame.h"
#include "analysis/cores.h"
#include "analysis/start_up.h"
#include "analysis/stored_imbalance.h"
#include "analysis/thresholds.h"
#include "base/error.h"
#include "base/memory.h"
#include "classify/classifier.h"
#include "study/threads/run_length.h"

#include <math.h>
#include <stdlib.h>

uint32_t item_part(const struct cost_item *item)
{
    if (item->is_start_up && item->activity != ACTIVITY_CORE_WAIT)
        return PART_START_UP;
    if (item->is_sleep && item->activity == ACTIVITY_COMPUTE)
        return PART_OFF_CPU;
    return item->activity < BUILTIN_ACTIVITY_COUNT
               ? item->activity
               : item->activity + BUILTIN_PART_COUNT - BUILTIN_ACTIVITY_COUNT;
}

const char *account_part_name(const struct account *account, uint32_t part)
{
    static const char *const names[] = {"imbalance", "serial", "start-up", "off-cpu"};
    if (part >= BUILTIN_ACTIVITY_COUNT && part < BUILTIN_PART_COUNT)
        return names[part - BUILTIN_ACTIVITY_COUNT];
    return classifier_activity_name(
        account->table->ledger->classifier,
        part < BUILTIN_PART_COUNT ? part : part - BUILTIN_PART_COUNT + BUILTIN_ACTIVITY_COUNT);
}

double account_move(struct account *account, uint32_t worker, uint32_t from, uint32_t to,
                    double amount)
{
    double *source = &unexplained_costs(account, from)[worker];
    double moved = fmax(0, fmin(amount, *source));
    *source -= moved;
    if (to != NO_ID)
        unexplained_costs(account, to)[worker] += moved;
    return moved;
}

bool account_is_serial(const struct account *account, const struct team *team, uint32_t item)
{
    const struct attribution *table = account->table;
    const struct cost_item *entry = item_at(table, item);
    const double *costs = item_costs(table, item);
    /* In a parallel region, only the main thread's stack shows the user's procedure above a library
     * call. The other threads' cost goes to another item, so this one only seems serial. */
    if (item_class(entry) != CLASS_WORK || !entry->procedure ||
        (entry->in_parallel && (entry->routine || !entry->is_user_code)))
        return false;
    double sum = team->starter == NO_ID ? 0 : costs[team->starter];
    double main_sum = sum;
    double max = sum;
    bool has_non_main = false;
    array_each (worker, &team->members) {
        bool is_main = role_of_worker(table, *worker).is_main;
        has_non_main |= !is_main;
        sum += costs[*worker];
        main_sum += is_main ? costs[*worker] : 0;
        max = fmax(max, costs[*worker]);
    }
    return sum > 0 && fmax(max, has_non_main ? main_sum : 0) >= (1 - NEGLIGIBLE) * sum;
}

/* Counts unrecorded time as idle where the thread did not exist or was not being recorded. If the
 * run's elapsed time is unknown, all of a thread's unrecorded time is idle. */
static void find_idle_time(struct account *account)
{
    const struct attribution *table = account->table;
    for (uint32_t worker = 0; worker < table->worker_count; worker++) {
        double lifetime = table->run_length.is_elapsed ? table->length : 0;
        if (table->lifetimes)
            lifetime = ns_to_cost(table, (double)run_time_recorded(table->run,
                                                                   thread_of_worker(table, worker),
                                                                   table->lifetimes[worker]));
        /* Up to two periods may be just the time before the first sample and after the last. */
        if (table->length - lifetime > 2 * table->period)
            account->shares.items[ACTIVITY_IDLE] +=
                account_move(account, worker, ITEM_UNRECORDED, NO_ID, table->length - lifetime);
    }
}

static void compute_shares(struct account *account)
{
    const struct attribution *table = account->table;
    double *parts = account->shares.items;
    for (size_t item = 0; item < table->items.count; item++)
        for (uint32_t worker = 0; worker < table->worker_count; worker++)
            parts[item_part(item_at(table, item))] += unexplained_costs(account, item)[worker];
    array_each (delay, &account->delays)
        parts[delay->is_serial ? PART_SERIAL : PART_IMBALANCE] += delay->waiting;
    array_each (part, &account->shares)
        *part = table->length > 0 ? *part / (table->length * table->worker_count) : 0;
}

struct account account_new(const struct attribution *table)
{
    struct account account = {table, .teams = teams_find(table)};
    account.unexplained =
        duplicate(table->costs, table->items.count * table->worker_count, sizeof(double));
    array_each (team, &account.teams)
        for (size_t at = 0; team->is_critical && at < team->members.count; at++)
            array_push(&account.critical, team->members.items[at]);
    array_sort(&account.critical, ids_ascending);
    array_extend(&account.shares,
                 table->activities.count + BUILTIN_PART_COUNT - BUILTIN_ACTIVITY_COUNT);
    for (uint32_t worker = 0; worker < table->worker_count; worker++)
        unexplained_costs(&account, ITEM_UNRECORDED)[worker] =
            table->length - table->totals[worker];

    /* Each step explains only the time that is still unexplained, so the most reliable is first. */
    cores_from_switches(&account);
    start_up_find(&account);
    array_each (team, &account.teams)
        if (!failed(table->ledger->error))
            blame_work(&account, team);
    stored_imbalance_find(&account);
    find_idle_time(&account);
    cores_from_sharing(&account);
    array_each (team, &account.teams)
        blame_pauses(&account, team);
    compute_shares(&account);
    return account;
}

void account_free(struct account *account)
{
    array_each (team, &account->teams)
        array_free(&team->members);
    array_free(&account->teams);
    array_free(&account->critical);
    array_free(&account->delays);
    array_free(&account->shared_cpus.workers);
    array_free(&account->shared_cpus.cpus);
    array_free(&account->shares);
    free(account->unexplained);
}
