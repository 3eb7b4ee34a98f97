#include "load/tau/tau_plan.h"

#include "base/buckets.h"
#include "base/memory.h"
#include "base/progress.h"
#include "load/loader.h"
#include "model/cost_writer.h"
#include "model/profile.h"
#include "model/tally.h"
#include "model/threads/thread_store.h"
#include "model/values.h"

#include <stdlib.h>

struct applier {
    const struct tau_plan *plan;
    struct buckets assignments[TAU_SOURCES]; /* by path */
    struct cost_writer costs;
    struct tally uncapped; /* of the current thread */
    size_t written;
};

static void apply_assignments(struct applier *applier, enum tau_source source, uint32_t thread,
                              uint32_t target)
{
    const struct tau_plan *plan = applier->plan;
    struct thread_store *store = plan->run->stores[source];
    thread_store_drop_before(store, thread);
    const thread_cell_list *cells = thread_store_cells(store, thread);
    array_each (cell, cells) {
        struct ids assignments = buckets_get(&applier->assignments[source], cell->slot);
        applier->written += assignments.count;
        for (uint32_t i = 0; i < assignments.count; i++) {
            uint32_t slot = plan->assignments[source].items[assignments.at[i]].slot;
            if (slot < plan->caps.count)
                tally_add(&applier->uncapped, 0, slot, cell->column, cell->value);
            else
                cost_writer_add_one(&applier->costs, target, slot, cell->column, cell->value);
        }
    }
}

static double capped(struct applier *applier, const struct tally_entry *cell)
{
    const struct tau_cap *cap = &applier->plan->caps.items[cell->slot];
    double value = cell->value;
    if (*cap->slots == TOTAL_SLOT || cell->column == CALLS_COLUMN ||
        column_side(cell->column) != INCLUSIVE)
        return value;
    for (size_t i = 0; i < COUNT_OF(cap->slots); i++) {
        const struct tally_entry *most =
            tally_find(&applier->uncapped, 0, cap->slots[i], cell->column);
        value = most && most->value < value ? most->value : value;
    }
    return value;
}

static void apply_to_thread(struct applier *applier, uint32_t thread)
{
    uint32_t target = applier->plan->threads ? applier->plan->threads[thread] : thread;
    for (enum tau_source source = 0; source < TAU_SOURCES; source++)
        apply_assignments(applier, source, thread, target);
    array_each (cell, &applier->uncapped.entries)
        cost_writer_add_one(&applier->costs, target, cell->slot, cell->column,
                            capped(applier, cell));
    tally_clear(&applier->uncapped);
}

void tau_plan_apply(struct tau_plan *plan)
{
    struct tau_run *run = plan->run;
    struct applier applier = {plan, .costs = cost_writer_for(run->profile)};
    for (enum tau_source source = 0; source < TAU_SOURCES; source++)
        applier.assignments[source] =
            buckets_by(&plan->assignments[source], path, run->paths.all.count + 1);
    size_t read = thread_store_count(run->stores[TAU_TIMERS]);
    for (uint32_t thread = 0;
         thread < run->threads.count && profile_may_compute(run->profile, applier.written, read) &&
         progress_report(run->load->options->progress, "adding threads",
                         (double)thread / (double)run->threads.count, run->load->error);
         thread++)
        apply_to_thread(&applier, thread);
    for (enum tau_source source = 0; source < TAU_SOURCES; source++) {
        buckets_free(&applier.assignments[source]);
        array_free(&plan->assignments[source]);
    }
    cost_writer_close(&applier.costs);
    tally_free(&applier.uncapped);
    array_free(&plan->caps);
    free(plan->threads);
}
