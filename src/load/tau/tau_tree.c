#include "load/tau/tau_tree.h"

#include "base/array.h"
#include "load/tau/tau_paths.h"
#include "load/tau/tau_run.h"
#include "load/tau/tau_scopes.h"
#include "model/merger.h"
#include "model/tally.h"
#include "model/values.h"

#include <stdlib.h>

static void add_sample(struct tau_scopes *scopes, const struct tally_entry *cell)
{
    struct place place = tau_last_step(scopes->paths, cell->slot).place;
    uint32_t node = tau_scope_for_path(scopes, cell->slot);
    if (place.file && place.line)
        node =
            merger_intern_child(&scopes->merger, (struct scope){node, KIND_LINE, .place = place});
    merger_add_cost(&scopes->merger, cell->thread, node, column_metric(cell->column), cell->value);
}

void tau_build_tree(struct tau_plan *plan, bool has_paths)
{
    struct tau_run *run = plan->run;
    struct tau_scopes scopes = {&run->paths, .merger = {run->profile, .keeps_thread_order = true}};
    for (uint32_t at = 1; at < run->paths.all.count; at++) {
        enum tau_source source = tau_path_at(&run->paths, at).length > 1 ? TAU_TIMERS : TAU_ROOTS;
        if (tau_run_has(run, source, at) && (has_paths || source == TAU_ROOTS))
            tau_plan_add(plan, source, at, tau_scope_for_path(&scopes, at));
    }

    /* Without call paths every timer is a root, whatever precedes it in a sample's path. */
    array_each (cell, &run->samples.entries) {
        uint32_t timer_path = tau_path_at(&run->paths, cell->slot).timer_prefix;
        if (timer_path && !has_paths)
            tau_scope_attach(&scopes, timer_path, 0);
    }
    array_each (cell, &run->samples.entries)
        add_sample(&scopes, cell);
    uint32_t *slots = merger_commit_with_map(&scopes.merger);
    for (enum tau_source source = 0; source < TAU_SOURCE_COUNT; source++)
        array_each (assignment, &plan->assignments[source])
            assignment->slot = slots[assignment->slot];
    free(slots);
    tau_scopes_free(&scopes);
}
