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
    struct buckets assignments[TAU_SOURCE_COUNT]; /* by path */
    struct cost_writer costs;
    struct tally uncapped; /* the current thread's values before the caps are applied */
    size_t cells_written;
};

static void apply_assignments(struct applier *applier, enum tau_source source, uint32_t thread,
                              uint32_t profile_index)
{
    const struct tau_plan *plan = applier->plan;
    struct thread_store *store = plan->run->stores[source];
    thread_store_drop_before(store, thread);
    const thread_cell_list *cells = thread_store_cells(store, thread);
    array_each (cell, cells) {
        struct ids assignments = buckets_get(&applier->assignments[source], cell->slot);
        applier->cells_written += assignments.count;
        for (uint32_t i = 0; i < assignments.count; i++) {
            uint32_t slot = plan->assignments[source].items[assignments.at[i]].slot;
            /* A slot that has a cap, or sets one, is held back until the thread is complete. */
            if (slot < plan->caps.count)
                tally_add(&applier->uncapped, 0, slot, cell->column, cell->value);
            else
                cost_writer_add_one(&applier->costs, profile_index, slot, cell->column,
                                    cell->value);
        }
    }
}

static double capped_value(struct applier *applier, const struct tally_entry *cell)
{
    const struct tau_cap *cap = &applier->plan->caps.items[cell->slot];
    double value = cell->value;
    if (*cap->slots == TOTAL_SLOT || cell->column == CALLS_COLUMN ||
        column_side(cell->column) != INCLUSIVE)
        return value;
    for (size_t i = 0; i < COUNT_OF(cap->slots); i++) {
        const struct tally_entry *limit =
            tally_find(&applier->uncapped, 0, cap->slots[i], cell->column);
        value = limit && limit->value < value ? limit->value : value;
    }
    return value;
}

static void apply_to_thread(struct applier *applier, uint32_t thread)
{
    uint32_t profile_index = applier->plan->threads ? applier->plan->threads[thread] : thread;
    for (enum tau_source source = 0; source < TAU_SOURCE_COUNT; source++)
        apply_assignments(applier, source, thread, profile_index);
    array_each (cell, &applier->uncapped.entries)
        cost_writer_add_one(&applier->costs, profile_index, cell->slot, cell->column,
                            capped_value(applier, cell));
    tally_clear(&applier->uncapped);
}

void tau_plan_apply(struct tau_plan *plan)
{
    struct tau_run *run = plan->run;
    struct applier applier = {plan, .costs = cost_writer_for(run->profile)};
    for (enum tau_source source = 0; source < TAU_SOURCE_COUNT; source++)
        applier.assignments[source] =
            buckets_by(&plan->assignments[source], path, run->paths.all.count + 1);
    size_t cells_read = thread_store_count(run->stores[TAU_TIMERS]);
    for (uint32_t thread = 0;
         thread < run->threads.count &&
         profile_check_expansion(run->profile, applier.cells_written, cells_read) &&
         progress_report(run->load->options->progress, "adding threads",
                         (double)thread / (double)run->threads.count, run->load->error);
         thread++)
        apply_to_thread(&applier, thread);
    for (enum tau_source source = 0; source < TAU_SOURCE_COUNT; source++) {
        buckets_free(&applier.assignments[source]);
        array_free(&plan->assignments[source]);
    }
    cost_writer_close(&applier.costs);
    tally_free(&applier.uncapped);
    array_free(&plan->caps);
    free(plan->threads);
}
