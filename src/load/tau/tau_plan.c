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

struct carrier {
    const struct tau_plan *plan;
    struct buckets routes[TAU_SOURCES]; /* by path */
    struct cost_writer costs;
    struct tally uncapped; /* of the thread at hand */
    size_t written;
};

static void follow_routes(struct carrier *carrier, enum tau_source source, uint32_t thread,
                          uint32_t target)
{
    const struct tau_plan *plan = carrier->plan;
    struct thread_store *store = plan->run->stores[source];
    thread_store_drop_before(store, thread);
    const thread_cell_list *cells = thread_store_cells(store, thread);
    array_each (cell, cells) {
        struct ids routes = buckets_get(&carrier->routes[source], cell->slot);
        carrier->written += routes.count;
        for (uint32_t i = 0; i < routes.count; i++) {
            uint32_t slot = plan->routes[source].items[routes.at[i]].slot;
            if (slot < plan->caps.count)
                tally_add(&carrier->uncapped, 0, slot, cell->column, cell->value);
            else
                cost_writer_add_one(&carrier->costs, target, slot, cell->column, cell->value);
        }
    }
}

static double capped(struct carrier *carrier, const struct tally_entry *cell)
{
    const struct tau_cap *cap = &carrier->plan->caps.items[cell->slot];
    double value = cell->value;
    if (*cap->slots == TOTAL_SLOT || cell->column == CALLS_COLUMN ||
        column_side(cell->column) != INCLUSIVE)
        return value;
    for (size_t i = 0; i < COUNT_OF(cap->slots); i++) {
        const struct tally_entry *most =
            tally_find(&carrier->uncapped, 0, cap->slots[i], cell->column);
        value = most && most->value < value ? most->value : value;
    }
    return value;
}

static void carry_thread(struct carrier *carrier, uint32_t thread)
{
    uint32_t target = carrier->plan->threads ? carrier->plan->threads[thread] : thread;
    for (enum tau_source source = 0; source < TAU_SOURCES; source++)
        follow_routes(carrier, source, thread, target);
    array_each (cell, &carrier->uncapped.entries)
        cost_writer_add_one(&carrier->costs, target, cell->slot, cell->column,
                            capped(carrier, cell));
    tally_clear(&carrier->uncapped);
}

void tau_plan_carry_out(struct tau_plan *plan)
{
    struct tau_run *run = plan->run;
    struct carrier carrier = {plan, .costs = cost_writer_for(run->profile)};
    for (enum tau_source source = 0; source < TAU_SOURCES; source++)
        carrier.routes[source] = buckets_by(&plan->routes[source], path, run->paths.all.count + 1);
    size_t read = thread_store_count(run->stores[TAU_TIMERS]);
    for (uint32_t thread = 0;
         thread < run->threads.count && profile_may_compute(run->profile, carrier.written, read) &&
         progress_report(run->load->options->progress, "adding threads",
                         (double)thread / (double)run->threads.count, run->load->error);
         thread++)
        carry_thread(&carrier, thread);
    for (enum tau_source source = 0; source < TAU_SOURCES; source++) {
        buckets_free(&carrier.routes[source]);
        array_free(&plan->routes[source]);
    }
    cost_writer_close(&carrier.costs);
    tally_free(&carrier.uncapped);
    array_free(&plan->caps);
    free(plan->threads);
}
