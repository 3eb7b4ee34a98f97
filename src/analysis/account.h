/* The account of a run. W workers that ran for T seconds have used W times T seconds, and each of
 * those goes into exactly one part.
 *
 * The account starts as a copy of the attribution table. Unrecorded time is added, and then the
 * waiting that another worker's lateness explains is moved out of its item and into a delay. */
#pragma once

#include "analysis/teams.h"
#include "base/array.h"

/* Parts are numbered: the built-in activities, then these, then those of --activity. */
enum account_part {
    PART_IMBALANCE = BUILTIN_ACTIVITY_COUNT, /* the waiting in delays that are not serial */
    PART_SERIAL,                             /* the waiting in delays whose cause is serial work */
    PART_START_UP,                           /* a runtime's start-up and shut-down */
    PART_OFF_CPU, /* sleep or unrecorded time that no other part explains */
    BUILTIN_PART_COUNT,
};

/* Waiting that is explained by what a late worker did in one item. */
struct delay {
    const struct team *team;
    uint32_t cause;   /* the item that the late worker was in */
    uint32_t culprit; /* the late worker; NO_ID if several take turns, or it is unknown */
    uint32_t wait;    /* an item that the others waited in, or ITEM_UNRECORDED */
    bool is_serial;   /* the cause is serial work; see account_is_serial */
    double waiting;   /* in the metric's unit, summed over the workers */

    /* These are set only if the profile stores just statistics over its workers. */
    const struct charge *context; /* the frame whose cost is uneven */
    struct place place;           /* the uneven loop or line in it; zeroed for the whole frame */
    double max, mean;             /* of that cost, over the workers */
};

/* A group of workers that ran on fewer CPUs than it has members. */
struct shared_cpus {
    id_list workers, cpus;
};

struct account {
    const struct attribution *table;
    team_list teams;
    id_list critical;    /* the workers of all teams that have `is_critical` set */
    double *unexplained; /* by item, then by worker: the cost that is in no delay */
    ARRAY(struct delay) delays;
    struct shared_cpus shared_cpus; /* the largest group that competes for its CPUs, or empty */
    double sleep_time;    /* the critical workers' total sleep, or NaN if it is not recorded */
    ARRAY(double) shares; /* by part: fractions of W times T, which add up to 1 */
};

struct account account_new(const struct attribution *table);
void account_free(struct account *account);

static inline double *unexplained_costs(const struct account *account, size_t item)
{
    return account->unexplained + item * account->table->worker_count;
}

/* Returns the part that gets the item's unexplained cost. */
uint32_t item_part(const struct cost_item *item);
const char *account_part_name(const struct account *account, uint32_t part);

/* Moves up to `amount` of a worker's unexplained cost from one item to another, or removes it if
 * `to` is NO_ID. Returns the amount that was moved. */
double account_move(struct account *account, uint32_t worker, uint32_t from, uint32_t to,
                    double amount);

/* Whether the item is work that nearly all falls on one thread, or on the main threads alone. */
bool account_is_serial(const struct account *account, const struct team *team, uint32_t item);
