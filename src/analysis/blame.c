#include "analysis/blame.h"

#include "analysis/attribution.h"
#include "analysis/blame_in_time.h"
#include "analysis/teams.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "classify/origin.h"
#include "model/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One team's waiting, as it is being explained. Lists are by item or by worker. */
struct blame {
    struct account *account;
    const struct attribution *table;
    uint32_t team;
    const id_list *members;
    id_list work_items, wait_items; /* those on which the team has any cost */
    double *least;                  /* by wait item: what every member spends there */
    double *taken, *caused;         /* by item, in the present step */
    double *busy;                   /* by worker: its work, and its waiting that is explained */
};

static double cost_at(const struct blame *blame, uint32_t item, uint32_t worker)
{
    return attribution_row(blame->table, blame->table->costs, item)[worker];
}

static double rest_at(const struct blame *blame, uint32_t item, uint32_t worker)
{
    return attribution_row(blame->table, blame->account->rest, item)[worker];
}

static struct blame blame_open(struct account *account, uint32_t team)
{
    const struct attribution *table = account->table;
    size_t count = table->items.count;
    const struct team *own = &account->teams.items[team];
    struct blame blame = {account,
                          table,
                          team,
                          &own->members,
                          .least = allocate(count, sizeof(double)),
                          allocate(count, sizeof(double)),
                          allocate(count, sizeof(double)),
                          allocate(table->columns, sizeof(double))};
    for (uint32_t item = 0; item < count; item++) {
        const double *row = attribution_row(table, account->rest, item);
        struct extremes costs = extremes_of(blame.members, row);
        bool is_work = item_class(&table->items.items[item]) == CLASS_WORK;
        if (!(costs.most > 0) && !(is_work && own->starter != NO_ID && row[own->starter] > 0))
            continue;
        array_push(is_work ? &blame.work_items : &blame.wait_items, item);
        blame.least[item] = costs.least;
        for (size_t at = 0; is_work && at < blame.members->count; at++)
            blame.busy[blame.members->items[at]] += row[blame.members->items[at]];
    }
    return blame;
}

static void blame_close(struct blame *blame)
{
    array_free(&blame->work_items);
    array_free(&blame->wait_items);
    free(blame->least);
    free(blame->taken);
    free(blame->caused);
    free(blame->busy);
}

static double rest_of_class(const struct blame *blame, uint32_t worker, unsigned classes)
{
    double sum = 0;
    array_each (item, &blame->wait_items)
        sum += item_class(&blame->table->items.items[*item]) & classes
                   ? rest_at(blame, *item, worker)
                   : 0;
    return sum;
}

/* Takes up to that much from a worker's items of one class, in proportion to what they hold above
 * `floor` times the team's least. Returns how much it was. */
static double take_above(struct blame *blame, uint32_t worker, enum cost_class class, double floor,
                         double amount)
{
    double above = 0;
    double taken = 0;
    for (int pass = 0; pass < 2 && amount > 0; pass++) {
        array_each (item, &blame->wait_items) {
            double own = rest_at(blame, *item, worker) - floor * blame->least[*item];
            if (item_class(&blame->table->items.items[*item]) != class || !(own > 0))
                continue;
            if (pass == 0) {
                above += own;
                continue;
            }
            double moved =
                account_move(blame->account, worker, *item, NO_ID, own * fmin(1, amount / above));
            blame->taken[*item] += moved;
            taken += moved;
        }
    }
    return taken;
}

/* Takes first where this worker waits longer than the others do. */
static double take_waiting(struct blame *blame, uint32_t worker, enum cost_class first,
                           enum cost_class second, double amount)
{
    double taken = 0;
    for (int step = 0; step < 4; step++)
        taken +=
            take_above(blame, worker, step < 2 ? first : second, step % 2 == 0, amount - taken);
    blame->busy[worker] += taken;
    return taken;
}

/* Makes delays of what the present step has found. */
static void end_step(struct blame *blame, uint32_t culprit)
{
    const struct team *team = &blame->account->teams.items[blame->team];
    size_t count = blame->table->items.count;
    uint32_t wait = ITEM_UNRECORDED;
    for (uint32_t item = 0; item < count; item++)
        wait = blame->taken[item] > blame->taken[wait] ? item : wait;
    for (uint32_t item = 0; item < count; item++)
        if (blame->caused[item] > 0)
            array_push(&blame->account->delays,
                       (struct delay){blame->team, item, culprit, wait,
                                      account_is_serial(blame->account, team, item),
                                      .waiting = blame->caused[item]});
    memset(blame->taken, 0, count * sizeof *blame->taken);
    memset(blame->caused, 0, count * sizeof *blame->caused);
}

/* Puts a worker's waiting down to the items of which the late worker has more than it. */
static void charge_difference(struct blame *blame, const id_list *items, uint32_t late,
                              uint32_t worker, double waiting)
{
    double sum = 0;
    array_each (item, items)
        sum += fmax(0, cost_at(blame, *item, late) - cost_at(blame, *item, worker));
    array_each (item, items)
        blame->caused[*item] +=
            waiting > 0 ? waiting / sum *
                              fmax(0, cost_at(blame, *item, late) - cost_at(blame, *item, worker))
                        : 0;
}

static double cost_of_items(const struct blame *blame, const id_list *items, uint32_t worker)
{
    double sum = 0;
    array_each (item, items)
        sum += cost_at(blame, *item, worker);
    return sum;
}

/* What a master does outside parallel regions, its followers wait for in full, however even the
 * totals are. Returns the waiting that this explains, and takes it only if told to. */
static double blame_masters(struct blame *blame, bool takes)
{
    const struct team *team = &blame->account->teams.items[blame->team];
    id_list serial = {0};
    struct map masters = {0};
    array_each (item, &blame->work_items)
        if (!blame->table->items.items[*item].is_in_team &&
            account_is_serial(blame->account, team, *item))
            array_push(&serial, *item);
    array_each (worker, blame->members)
        if (role_of_worker(blame->table, *worker).is_main)
            map_put(&masters, role_of_worker(blame->table, *worker).group, *worker);
    double explained = 0;
    uint32_t master = NO_ID;
    /* Between regions, a follower spins where CPU time is sampled, and is in no timer. */
    enum cost_class first = blame->table->is_cpu_time ? CLASS_WAIT : CLASS_PAUSE;
    array_each (worker, blame->members) {
        struct worker_role role = role_of_worker(blame->table, *worker);
        /* Outside OpenMP, a main thread may work beside the others. Times would tell. */
        uint32_t own = role.is_in_team           ? map_get(&masters, role.group)
                       : blame->table->lifetimes ? NO_ID
                                                 : team->starter;
        if (role.is_main || own == NO_ID)
            continue;
        master = own;
        double waiting =
            fmin(cost_of_items(blame, &serial, master) - cost_of_items(blame, &serial, *worker),
                 rest_of_class(blame, *worker, CLASS_WAIT | CLASS_PAUSE));
        explained += fmax(0, waiting);
        if (takes)
            charge_difference(
                blame, &serial, master, *worker,
                take_waiting(blame, *worker, first, first ^ (CLASS_WAIT | CLASS_PAUSE), waiting));
        else
            blame->busy[*worker] += fmax(0, waiting);
    }
    if (takes && master != NO_ID) {
        end_step(blame, masters.pairs.count > 1 ? NO_ID : master);
        /* These must not be blamed a second time. */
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

/* Whether a wait is longest where some work is shortest, so that the two together are even. */
static bool mirrors(const struct blame *blame, uint32_t work, uint32_t wait)
{
    const struct attribution *table = blame->table;
    struct extremes costs = extremes_of(blame->members, attribution_row(table, table->costs, work));
    if (costs.most - costs.mean < NEGLIGIBLE * table->own_length ||
        !attribution_stands_out(table, costs.most, costs.mean, (uint32_t)blame->members->count))
        return false;
    double mean_wait = extremes_of(blame->members, attribution_row(table, table->costs, wait)).mean;
    double alone = 0;
    double together = 0;
    array_each (worker, blame->members) {
        double deviation = cost_at(blame, work, *worker) - costs.mean;
        alone += deviation * deviation;
        together += pow(deviation + cost_at(blame, wait, *worker) - mean_wait, 2);
    }
    return sqrt(together) < SUBSTANTIAL * sqrt(alone);
}

/* One worker may be late in one phase and another in the next, so that their totals agree. Such a
 * phase shows in the barrier or the collective operation that ends it. */
static void blame_phases(struct blame *blame)
{
    const struct attribution *table = blame->table;
    const struct profile *profile = table->run->profile;
    array_each (wait, &blame->wait_items) {
        const struct cost_item *item = &table->items.items[*wait];
        if (item->sum < NEGLIGIBLE * table->own_length * (double)blame->members->count ||
            !origin_is_collective(
                profile_text(profile, profile->procedures.items[item->routine].name)))
            continue;
        size_t at = 0;
        while (at < blame->work_items.count && !mirrors(blame, blame->work_items.items[at], *wait))
            at++;
        if (at == blame->work_items.count)
            continue;
        uint32_t work = blame->work_items.items[at];
        blame->work_items.items[at] = array_pop(&blame->work_items);
        struct extremes costs =
            extremes_of(blame->members, attribution_row(table, table->costs, work));
        array_each (worker, blame->members) {
            double waiting = account_move(blame->account, *worker, *wait, NO_ID,
                                          costs.most - cost_at(blame, work, *worker));
            blame->busy[*worker] += waiting;
            blame->taken[*wait] += waiting;
            blame->caused[work] += waiting;
        }
        end_step(blame, costs.top);
    }
}

/* Every worker waits at least for as long as the busiest one has more to do. */
static double blame_busiest(struct blame *blame, bool takes)
{
    struct extremes busy = extremes_of(blame->members, blame->busy);
    if (!attribution_stands_out(blame->table, busy.most, busy.mean,
                                (uint32_t)blame->members->count))
        return 0;
    double explained = 0;
    array_each (worker, blame->members) {
        double more = 0;
        array_each (item, &blame->work_items)
            more += fmax(0, cost_at(blame, *item, busy.top) - cost_at(blame, *item, *worker));
        double waiting = fmin(fmin(more, busy.most - blame->busy[*worker]),
                              rest_of_class(blame, *worker, CLASS_WAIT | CLASS_PAUSE));
        explained += waiting;
        if (takes)
            charge_difference(blame, &blame->work_items, busy.top, *worker,
                              take_waiting(blame, *worker, CLASS_WAIT, CLASS_PAUSE, waiting));
    }
    if (takes)
        end_step(blame, busy.top);
    return explained;
}

void blame_work(struct account *account, uint32_t team)
{
    /* Where no communication was recorded, waiting looks like work. */
    if (account->teams.items[team].members.count < 2 ||
        account->table->run->loaded->lacks_communication)
        return;
    struct blame trial = blame_open(account, team);
    double by_totals = blame_masters(&trial, false);
    by_totals += blame_busiest(&trial, false);
    blame_close(&trial);
    if (blame_in_time(account, team, by_totals))
        return;
    struct blame blame = blame_open(account, team);
    blame_masters(&blame, true);
    blame_phases(&blame);
    blame_busiest(&blame, true);
    blame_close(&blame);
}

/* The item of those classes on which a worker has the most left. */
static uint32_t largest_item(const struct blame *blame, uint32_t worker, enum cost_class class)
{
    uint32_t largest = class == CLASS_NO_CORE ? ITEM_NO_CORE : ITEM_UNRECORDED;
    array_each (item, &blame->wait_items)
        if (item_class(&blame->table->items.items[*item]) == class &&
            rest_at(blame, *item, worker) > rest_at(blame, largest, worker))
            largest = *item;
    return largest;
}

/* Workers may all pause at once, as for a file that they share, so only the difference is sure. But
 * one that spins in a wait has a core, and the one that it waits for then lacks its own. A gap in a
 * trace is no pause, since the worker may have done anything there. */
static void blame_class(struct blame *blame, enum cost_class class)
{
    double *pauses = allocate(blame->table->columns, sizeof *pauses);
    array_each (worker, blame->members)
        pauses[*worker] = rest_of_class(blame, *worker, class) -
                          (class == CLASS_PAUSE && !blame->table->is_cpu_time
                               ? rest_at(blame, ITEM_UNRECORDED, *worker)
                               : 0);
    struct extremes all = extremes_of(blame->members, pauses);
    uint32_t count = (uint32_t)blame->members->count;
    bool is_one = attribution_stands_out(blame->table, all.most, all.mean, count);
    uint32_t cause = largest_item(blame, all.top, class);
    array_each (worker, blame->members) {
        double of_others = (all.mean * count - all.most) / (count - 1);
        double late = class == CLASS_PAUSE ? is_one * (all.most - pauses[*worker])
                      : *worker == all.top ? of_others
                                           : all.most;
        blame->caused[cause] += take_waiting(blame, *worker, CLASS_WAIT, CLASS_WAIT, late);
    }
    end_step(blame, is_one ? all.top : NO_ID);
    free(pauses);
}

void blame_pauses(struct account *account, uint32_t team)
{
    if (account->teams.items[team].members.count < 2)
        return;
    struct blame blame = blame_open(account, team);
    blame_class(&blame, CLASS_PAUSE);
    blame_class(&blame, CLASS_NO_CORE);
    blame_close(&blame);
}
