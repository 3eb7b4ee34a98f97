#include "load/tau/tau_tree.h"

#include "base/array.h"
#include "load/tau/tau_paths.h"
#include "load/tau/tau_run.h"
#include "load/tau/tau_scopes.h"
#include "model/merger.h"
#include "model/tally.h"
#include "model/values.h"

static void store(struct tau_scopes *scopes, const struct tally_entry *cell)
{
    tally_add(&scopes->merger.stored, cell->thread, tau_scope_of(scopes, cell->slot), cell->column,
              cell->value);
}

static void charge_sample(struct tau_scopes *scopes, const struct tally_entry *cell)
{
    struct place place = tau_last_step(scopes->paths, cell->slot).place;
    uint32_t node = tau_scope_of(scopes, cell->slot);
    if (place.file && place.line)
        node = merger_child(&scopes->merger, (struct scope){node, KIND_LINE, .place = place});
    merger_charge(&scopes->merger, cell->thread, node, column_metric(cell->column), cell->value);
}

void tau_build_tree(struct tau_run *run, const struct tally *roots, bool has_paths)
{
    struct tau_scopes scopes = {&run->paths, .merger.profile = run->profile};
    tau_add_totals(run, &scopes.merger.stored);
    array_each (cell, &roots->entries)
        store(&scopes, cell);
    array_each (cell, &run->timers.entries)
        if (has_paths && tau_path_at(&run->paths, cell->slot).length > 1)
            store(&scopes, cell);
    tally_free(&run->timers);

    array_each (cell, &run->samples.entries) {
        uint32_t running = tau_path_at(&run->paths, cell->slot).timers;
        if (running && !has_paths)
            tau_scope_put(&scopes, running, 0);
    }
    array_each (cell, &run->samples.entries)
        charge_sample(&scopes, cell);
    merger_commit(&scopes.merger);
    tau_scopes_free(&scopes);
}
