/* One profile as it is being looked at: with some frames hidden, for some threads or all. */
#pragma once

#include "base/array.h"
#include "base/progress.h"
#include "classify/classifier.h"
#include "model/profile.h"

/* The name of a program or library in this run, and in the study's THIS_RUN. */
struct rename {
    const char *name, *first_run_name;
};

/* The argument of --per: the unit into which threads are grouped. */
enum per { PER_WORKER, PER_RANK, PER_NODE, PER_THREAD, PER_COUNT };

/* What the runs of a study share. */
struct run_context {
    struct classifier_rules rules;
    enum per per;
    const struct progress *const *progress; /* points to the study's `progress`, which may change */
    struct error *error;
};

struct run {
    const struct profile *loaded;
    const struct profile *cut;     /* `loaded`, or its costs in a range of time */
    const struct profile *profile; /* `cut`, or a copy without the hidden frames */
    const struct shape_methods *shape;
    const struct values *values; /* the profile's values, or `selected_values` */
    id_list selected;            /* the threads that `values` sums up; empty for all */
    struct values selected_values;
    bool is_partial; /* `values` sum up the selected threads, which may lack some rows */
    uint32_t offset; /* where its columns start in a study's row */
    /* This run's counterpart of study.first_metric, as an index in the study; or NO_ID. */
    uint32_t first_metric;

    /* The totals by column, before and after formulas are evaluated. A metric's inclusive and
     * exclusive columns both hold its total. */
    double *stored_totals, *totals;
    /* True if the roots add up to more than the total, as when nested timers are listed side by
     * side. */
    bool roots_overlap;
    ARRAY(struct rename) renames;
    struct buckets lines; /* each graph node's source lines; made by run_lines */

    /* The rest is what threads/run_cache.c needs, and what it caches. */
    const struct run_context *context;
    uint32_t ledger_metric;  /* the profile's metric that the ledger uses, or NO_ID */
    uint32_t stated_workers; /* from --sizes: how many workers its only thread stands for; or 0 */
    struct worker_role *roles;
    struct ledger *ledger;
    struct lanes *lanes;
    bool is_cache_invalid; /* an error or a stop left `roles`, `ledger` or `lanes` incomplete */
};

/* The run takes ownership of `selected`. Call run_close even if this fails. */
bool run_open(struct run *run, const struct profile *loaded, const struct profile *profile,
              id_list selected, const struct progress *progress, struct error *error);
void run_close(struct run *run);

/* Chooses the default metric. In order of importance, it should have a cost, add up, be a time or
 * else cycles (only with `prefers_time`), not be hidden, and be the profile's own default. The
 * first of equals wins. Returns NO_ID if there is no metric. */
uint32_t run_choose_metric(const struct run *run, bool prefers_time);

/* Turns a row of stored values into the values to show: evaluates the profile's formulas, and sets
 * unknown values to NaN. `merged` says that the row adds up several contexts. */
void run_evaluate(const struct run *run, double *row, bool merged);

/* Whether any exclusive value of the slot is not zero. */
bool run_has_own_cost(const struct run *run, uint32_t slot);

/* Returns the positions of a graph node's source lines in graph.lines. */
struct ids run_lines(struct run *run, uint32_t node);
