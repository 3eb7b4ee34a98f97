#include "analysis/blame.h"

#include "analysis/attribution.h"
#include "analysis/blame_in_time.h"
#include "analysis/teams.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "classify/origin.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The state of explaining one team's waiting. */
struct blame {
    struct account *account;
    const struct attribution *table;
    const struct team *team;
    const id_list *members;
    id_list work_items, wait_items; /* the team's items of work, and of all other classes */
    double *min_cost;               /* by item: the members' least unexplained cost */
    double *removed, *caused;       /* by item: waiting removed and caused since add_delays */
    double *busy;                   /* by worker: its work, and its waiting that is explained */
};

static double extra_cost(const struct blame *blame, uint32_t item, uint32_t late, uint32_t worker)
{
    return fmax(0, item_costs(blame->table, item)[late] - item_costs(blame->table, item)[worker]);
}

static struct blame blame_new(struct account *account, const struct team *team)
{
    const struct attribution *table = account->table;
    size_t count = table->items.count;
    struct blame blame = {account, table, team, .members = &team->members};
    blame.min_cost = allocate(count, sizeof *blame.min_cost);
    blame.removed = allocate(count, sizeof *blame.removed);
    blame.caused = allocate(count, sizeof *blame.caused);
    blame.busy = allocate(table->worker_count, sizeof *blame.busy);
    for (uint32_t item = 0; item < count; item++) {
        const double *row = unexplained_costs(account, item);
        struct cost_stats costs = worker_stats(blame.members, row);
        bool is_work = item_class(item_at(table, item)) == CLASS_WORK;
        if (!(costs.max > 0) && !(is_work && team->starter != NO_ID && row[team->starter] > 0))
            continue;
        array_push(is_work ? &blame.work_items : &blame.wait_items, item);
        blame.min_cost[item] = costs.min;
        for (size_t at = 0; is_work && at < blame.members->count; at++)
            blame.busy[blame.members->items[at]] += row[blame.members->items[at]];
    }
    return blame;
}

static void blame_free(struct blame *blame)
{
    array_free(&blame->work_items);
    array_free(&blame->wait_items);
    free(blame->min_cost);
    free(blame->removed);
    free(blame->caused);
    free(blame->busy);
}

static double unexplained_sum(const struct blame *blame, uint32_t worker, unsigned classes)
{
    double sum = 0;
    array_each (item, &blame->wait_items)
        if (item_class(item_at(blame->table, *item)) & classes)
            sum += unexplained_costs(blame->account, *item)[worker];
    return sum;
}

/* Removes up to `amount` from a worker's items of one class, in proportion to their cost, or
 * with `keeps_min` to their cost above the team's minimum. Returns the amount that was removed. */
static double remove_excess(struct blame *blame, uint32_t worker, enum cost_class class,
                            bool keeps_min, double amount)
{
    double sum = 0;
    double removed = 0;
    for (int pass = 0; pass < 2 && amount > 0; pass++) {
        array_each (item, &blame->wait_items) {
            double excess = unexplained_costs(blame->account, *item)[worker] -
                            keeps_min * blame->min_cost[*item];
            if (item_class(item_at(blame->table, *item)) != class || !(excess > 0))
                continue;
            if (pass == 0) {
                sum += excess;
                continue;
            }
            double moved =
                account_move(blame->account, worker, *item, NO_ID, excess * fmin(1, amount / sum));
            blame->removed[*item] += moved;
            removed += moved;
        }
    }
    return removed;
}

/* Removes waiting of class `first`, then `second`. In each, time above the minimum goes first. */
static double remove_waiting(struct blame *blame, uint32_t worker, enum cost_class first,
                             enum cost_class second, double amount)
{
    double removed = 0;
    for (int step = 0; step < 4; step++)
        removed += remove_excess(blame, worker, step < 2 ? first : second, step % 2 == 0,
                                 amount - removed);
    blame->busy[worker] += removed;
    return removed;
}

/* Adds a delay for each item in `caused`, and then clears `caused` and `removed`. */
static void add_delays(struct blame *blame, uint32_t culprit)
{
    size_t count = blame->table->items.count;
    uint32_t wait = ITEM_UNRECORDED;
    for (uint32_t item = 0; item < count; item++)
        wait = blame->removed[item] > blame->removed[wait] ? item : wait;
    for (uint32_t item = 0; item < count; item++)
        if (blame->caused[item] > 0)
            array_push(&blame->account->delays,
                       (struct delay){blame->team, item, culprit, wait,
                                      account_is_serial(blame->account, blame->team, item),
                                      .waiting = blame->caused[item]});
    memset(blame->removed, 0, count * sizeof *blame->removed);
    memset(blame->caused, 0, count * sizeof *blame->caused);
}

/* Charges a worker's waiting to the items in which the late worker spends more than it does. */
static void charge_difference(struct blame *blame, const id_list *items, uint32_t late,
                              uint32_t worker, double waiting)
{
    double sum = 0;
    array_each (item, items)
        sum += extra_cost(blame, *item, late, worker);
    array_each (item, items)
        blame->caused[*item] +=
            waiting > 0 ? waiting / sum * extra_cost(blame, *item, late, worker) : 0;
}

static double cost_of_items(const struct blame *blame, const id_list *items, uint32_t worker)
{
    double sum = 0;
    array_each (item, items)
        sum += item_costs(blame->table, *item)[worker];
    return sum;
}

/* Blames a master's work outside parallel regions, for which its team waits even if all totals are
 * equal. Returns the waiting that this explains. A dry run leaves the account unchanged. */
static double blame_masters(struct blame *blame, bool is_dry_run)
{
    id_list serial = {0};
    struct map masters = {0};
    array_each (item, &blame->work_items)
        if (!item_at(blame->table, *item)->in_parallel &&
            account_is_serial(blame->account, blame->team, *item))
            array_push(&serial, *item);
    array_each (worker, blame->members)
        if (role_of_worker(blame->table, *worker).is_main)
            map_put(&masters, role_of_worker(blame->table, *worker).group, *worker);
    double explained = 0;
    uint32_t master = NO_ID;
    /* Between regions, the other threads spin. CPU time shows that, but timers show a gap. */
    enum cost_class first = blame->table->is_cpu_time ? CLASS_WAIT : CLASS_PAUSE;
    enum cost_class second = first == CLASS_WAIT ? CLASS_PAUSE : CLASS_WAIT;
    array_each (worker, blame->members) {
        struct worker_role role = role_of_worker(blame->table, *worker);
        /* Outside OpenMP, main may work beside the team, so leave that to timelines, if any. */
        uint32_t its_master = role.is_in_team           ? map_get(&masters, role.group)
                              : blame->table->lifetimes ? NO_ID
                                                        : blame->team->starter;
        if (role.is_main || its_master == NO_ID)
            continue;
        master = its_master;
        double waiting =
            fmin(cost_of_items(blame, &serial, master) - cost_of_items(blame, &serial, *worker),
                 unexplained_sum(blame, *worker, CLASS_WAIT | CLASS_PAUSE));
        explained += fmax(0, waiting);
        if (is_dry_run)
            blame->busy[*worker] += fmax(0, waiting);
        else
            charge_difference(blame, &serial, master, *worker,
                              remove_waiting(blame, *worker, first, second, waiting));
    }
    if (!is_dry_run && master != NO_ID) {
        add_delays(blame, masters.pairs.count > 1 ? NO_ID : master);
        /* Serial items are not blamed again, unless several masters may be uneven in them. */
        size_t kept = 0;
        array_each (item, &blame->work_items)
            if (masters.pairs.count > 1 || !id_list_has_sorted(&serial, *item))
                blame->work_items.items[kept++] = *item;
        blame->work_items.count = kept;
    }
    map_free(&masters);
    array_free(&serial);
    return explained;
}

/* Whether the workers with less of this work wait longer, so that work plus wait is balanced. */
static bool wait_offsets_work(const struct blame *blame, uint32_t work, uint32_t wait)
{
    const struct attribution *table = blame->table;
    struct cost_stats costs = worker_stats(blame->members, item_costs(table, work));
    if (costs.max - costs.mean < NEGLIGIBLE * table->net_length ||
        !max_exceeds_noise(table, costs.max, costs.mean, (uint32_t)blame->members->count))
        return false;
    double mean_wait = worker_stats(blame->members, item_costs(table, wait)).mean;
    double work_squares = 0;
    double sum_squares = 0;
    array_each (worker, blame->members) {
        double deviation = item_costs(blame->table, work)[*worker] - costs.mean;
        work_squares += deviation * deviation;
        sum_squares += pow(deviation + item_costs(blame->table, wait)[*worker] - mean_wait, 2);
    }
    return sqrt(sum_squares) < SUBSTANTIAL * sqrt(work_squares);
}

/* Blames the wait in each barrier or collective operation on an item of work that it offsets. The
 * totals miss this if one worker is late in one phase, and another in the next. */
static void blame_phases(struct blame *blame)
{
    const struct attribution *table = blame->table;
    array_each (wait, &blame->wait_items) {
        const struct cost_item *item = item_at(table, *wait);
        if (item->sum < NEGLIGIBLE * table->net_length * (double)blame->members->count ||
            !item->routine || !origin_is_collective(name_of_procedure(table, item->routine)))
            continue;
        size_t at = 0;
        while (at < blame->work_items.count &&
               !wait_offsets_work(blame, blame->work_items.items[at], *wait))
            at++;
        if (at == blame->work_items.count)
            continue;
        uint32_t work = blame->work_items.items[at];
        blame->work_items.items[at] = array_pop(&blame->work_items);
        struct cost_stats costs = worker_stats(blame->members, item_costs(table, work));
        array_each (worker, blame->members) {
            double waiting = account_move(blame->account, *worker, *wait, NO_ID,
                                          costs.max - item_costs(blame->table, work)[*worker]);
            blame->busy[*worker] += waiting;
            blame->removed[*wait] += waiting;
            blame->caused[work] += waiting;
        }
        add_delays(blame, costs.argmax);
    }
}

/* Blames the busiest worker's extra work, and returns the waiting that this explains. */
static double blame_busiest(struct blame *blame, bool is_dry_run)
{
    struct cost_stats busy = worker_stats(blame->members, blame->busy);
    if (!max_exceeds_noise(blame->table, busy.max, busy.mean, (uint32_t)blame->members->count))
        return 0;
    double explained = 0;
    array_each (worker, blame->members) {
        double extra_work = 0;
        array_each (item, &blame->work_items)
            extra_work += extra_cost(blame, *item, busy.argmax, *worker);
        double waiting = fmin(fmin(extra_work, busy.max - blame->busy[*worker]),
                              unexplained_sum(blame, *worker, CLASS_WAIT | CLASS_PAUSE));
        explained += waiting;
        if (!is_dry_run)
            charge_difference(blame, &blame->work_items, busy.argmax, *worker,
                              remove_waiting(blame, *worker, CLASS_WAIT, CLASS_PAUSE, waiting));
    }
    if (!is_dry_run)
        add_delays(blame, busy.argmax);
    return explained;
}

void blame_work(struct account *account, const struct team *team)
{
    /* Where no communication was recorded, waiting looks like work. */
    if (team->members.count < 2 || account->table->run->loaded->lacks_communication)
        return;
    struct blame dry_run = blame_new(account, team);
    double by_totals = blame_masters(&dry_run, true);
    by_totals += blame_busiest(&dry_run, true);
    blame_free(&dry_run);
    if (blame_in_time(account, team, by_totals))
        return;
    struct blame blame = blame_new(account, team);
    blame_masters(&blame, false);
    blame_phases(&blame);
    blame_busiest(&blame, false);
    blame_free(&blame);
}

/* Returns the item of this class in which a worker has the most unexplained time. */
static uint32_t largest_item(const struct blame *blame, uint32_t worker, enum cost_class class,
                             bool skips_gaps)
{
    uint32_t largest = class == CLASS_NO_CORE ? ITEM_NO_CORE : ITEM_UNRECORDED;
    double max = skips_gaps ? 0 : unexplained_costs(blame->account, largest)[worker];
    array_each (item, &blame->wait_items) {
        double cost = unexplained_costs(blame->account, *item)[worker];
        if (item_class(item_at(blame->table, *item)) == class && cost > max &&
            *item != ITEM_UNRECORDED) {
            largest = *item;
            max = cost;
        }
    }
    return largest;
}

/* Workers may all pause at once, as for a shared file, so only the difference between their pauses
 * explains waiting. Time without a core counts in full, because a worker that spins in a wait has a
 * core. A gap in a trace is not a pause, since the worker may have done anything there. */
static void blame_pause_class(struct blame *blame, enum cost_class class)
{
    double *pauses = allocate(blame->table->worker_count, sizeof *pauses);
    const double *gaps = unexplained_costs(blame->account, ITEM_UNRECORDED);
    bool skips_gaps = class == CLASS_PAUSE && !blame->table->is_cpu_time;
    array_each (worker, blame->members)
        pauses[*worker] = unexplained_sum(blame, *worker, class) - (skips_gaps ? gaps[*worker] : 0);
    struct cost_stats stats = worker_stats(blame->members, pauses);
    uint32_t count = (uint32_t)blame->members->count;
    bool has_culprit = max_exceeds_noise(blame->table, stats.max, stats.mean, count);
    uint32_t cause = largest_item(blame, stats.argmax, class, skips_gaps);
    array_each (worker, blame->members) {
        double others_mean = (stats.sum - stats.max) / (count - 1);
        double lateness = class == CLASS_PAUSE      ? has_culprit * (stats.max - pauses[*worker])
                          : *worker == stats.argmax ? others_mean
                                                    : stats.max;
        blame->caused[cause] += remove_waiting(blame, *worker, CLASS_WAIT, CLASS_WAIT, lateness);
    }
    add_delays(blame, has_culprit ? stats.argmax : NO_ID);
    free(pauses);
}

void blame_pauses(struct account *account, const struct team *team)
{
    if (team->members.count < 2)
        return;
    struct blame blame = blame_new(account, team);
    blame_pause_class(&blame, CLASS_PAUSE);
    blame_pause_class(&blame, CLASS_NO_CORE);
    blame_free(&blame);
}
