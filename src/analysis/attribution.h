/* The table that all of the analysis reads: a run's cost by worker, procedure and activity. */
#pragma once

#include "base/array.h"
#include "model/profile.h"
#include "study/ledger.h"
#include "study/threads/lanes.h"
#include "study/threads/run_length.h"

/* What a cost means for the other workers. */
enum cost_class {
    CLASS_WORK = 1,
    CLASS_WAIT = 2,    /* in communication, threading or a runtime's start-up */
    CLASS_PAUSE = 4,   /* asleep or unrecorded, which may be a wait or the cause of one */
    CLASS_NO_CORE = 8, /* ready to run, but waiting for a core */
    CLASS_LOCK = 16,   /* waiting for a lock, which balancing the work would not shorten */
};

/* One row of the table. The fields before `sum` are its key in a hash index. */
struct cost_item {
    /* As in struct owner. Small items may be lumped under NO_PROCEDURE to keep the table small. */
    uint32_t procedure, routine;
    uint32_t activity;
    uint32_t is_lock; /* the cost is threading, in a routine that takes a lock */
    uint8_t is_user_code, in_parallel, is_start_up; /* the last two are the FRAME_IN_... flags */
    uint8_t is_sleep; /* the cost comes from the metric of off-CPU time */
    double sum;       /* the item's cost, summed over the selected threads */
};

/* The first items have no cost in the table. The account moves time into its copy of them. */
enum { ITEM_UNRECORDED, ITEM_NO_CORE, ITEM_START_UP, FIRST_RECORDED_ITEM };

struct attribution {
    struct run *run;
    const struct ledger *ledger;
    uint32_t metric;
    uint32_t sleep_metric; /* the metric of off-CPU time that is added to `metric`, or NO_ID */
    bool is_time_like;     /* a time, cycles or instructions, but not bytes or cache misses */
    bool is_cpu_time;      /* CPU time or cycles, which stop while a thread does not run */
    double period;         /* what one sample adds; 0 if costs are exact */
    struct run_length run_length;
    double length; /* the run's length in the metric's unit; at least each worker's total */
    /* The largest worker's total without its waits for a core; `length` if no elapsed time is
     * known. Costs are judged against this, so that other jobs on the cores hide no finding. */
    double net_length;

    struct lanes lanes; /* maps threads to workers */
    /* If a profile stores only the sum over its workers, the table has one worker: their mean. */
    uint32_t worker_count;
    ARRAY(struct cost_item) items;
    double *costs;  /* by item, then by worker */
    double *totals; /* by worker */

    ARRAY(double) activities;     /* by activity: the items' `sum`, without off-CPU time */
    uint32_t *item_of_charge;     /* by charge of `ledger`; NO_ID for one without cost */
    uint32_t *charge_of_slot;     /* by slot; NULL unless the run's times can be used */
    struct time_range *lifetimes; /* by worker; NULL unless the times can be used */
};

/* The metric must be additive. A failure to read sets the study's error. */
struct attribution attribution_new(struct run *run, uint32_t metric);
void attribution_free(struct attribution *table);

static inline struct cost_item *item_at(const struct attribution *table, size_t item)
{
    return &table->items.items[item];
}

/* Returns the item's costs, by worker. */
static inline double *item_costs(const struct attribution *table, size_t item)
{
    return table->costs + item * table->worker_count;
}

static inline uint32_t thread_of_worker(const struct attribution *table, uint32_t worker)
{
    return worker == NO_ID ? NO_ID : table->lanes.first_threads.items[worker];
}

static inline const schedule_list *schedule_of(const struct attribution *table, uint32_t worker)
{
    return &table->run->loaded->times.schedules[thread_of_worker(table, worker)];
}

static inline const char *name_of_procedure(const struct attribution *table, uint32_t procedure)
{
    const struct profile *profile = table->run->profile;
    return procedure ? profile_text(profile, profile->procedures.items[procedure].name) : NULL;
}

enum cost_class activity_class(uint32_t activity);
enum cost_class item_class(const struct cost_item *item);

/* Selects items. A field that is 0 matches every item. */
struct item_filter {
    unsigned classes; /* a mask of enum cost_class */
    uint32_t activity_plus_one;
    uint32_t procedure, routine;
    bool only_own_code; /* only items without a `routine`, so no library calls */
};

bool item_passes(struct item_filter filter, const struct cost_item *item);

/* Returns a new array by worker, with the sums of the items that pass the filter. */
double *costs_by_worker(const struct attribution *table, struct item_filter filter);

/* Whether the largest of the workers' costs exceeds their mean by more than the sampling noise. */
bool max_exceeds_noise(const struct attribution *table, double max, double mean, uint32_t workers);

/* Whether the workers' mean cost is large enough to report, and beyond the sampling noise. */
bool cost_is_notable(const struct attribution *table, double mean, uint32_t workers);

/* A stretch of time that a thread spent in one item. */
struct span {
    struct time_range when;
    uint32_t item, charge; /* `item` is ITEM_UNRECORDED if `charge` is NO_ID or has no cost */
};

typedef ARRAY(struct span) span_list;

/* Replaces the list's content with a thread's spans in the run's range of time, in order. */
void read_spans(const struct attribution *table, uint32_t thread, span_list *spans);

static inline double ns_to_cost(const struct attribution *table, double nanoseconds)
{
    return nanoseconds / NANOSECONDS_PER_SECOND / table->run_length.seconds_per_unit;
}

static inline double cost_to_ns(const struct attribution *table, double cost)
{
    return cost * table->run_length.seconds_per_unit * NANOSECONDS_PER_SECOND;
}
