#include "load/tau/tau_roots.h"

#include "base/array.h"
#include "base/memory.h"
#include "load/tau/tau_paths.h"
#include "model/tally.h"
#include "model/values.h"

#include <math.h>
#include <stdlib.h>

struct finder {
    struct tau_run *run;
    struct tally *roots;
    struct tally called; /* by flat path: what the path entries that end in a timer account for */
};

static uint32_t length_of(const struct finder *finder, uint32_t path)
{
    return tau_path_at(&finder->run->paths, path).length;
}

static bool is_inclusive(uint32_t column)
{
    return column != CALLS_COLUMN && column_side(column) == INCLUSIVE;
}

static bool has_entry(struct tally *tally, uint32_t thread, uint32_t path)
{
    return tally_find(tally, thread, path, CALLS_COLUMN) != NULL;
}

static double value_beside(struct tally *tally, const struct tally_entry *cell)
{
    const struct tally_entry *found = tally_find(tally, cell->thread, cell->slot, cell->column);
    return found ? found->value : 0;
}

/* A flat entry counts recursion once, so the inner calls are no step of its inclusive cost. */
static void sum_called(struct finder *finder)
{
    struct tau_paths *paths = &finder->run->paths;
    array_each (cell, &finder->run->timers.entries) {
        struct tau_path path = tau_path_at(paths, cell->slot);
        if (path.length > 1 && !(path.recursive && is_inclusive(cell->column)))
            tally_add(&finder->called, cell->thread, tau_flat_path(paths, cell->slot), cell->column,
                      cell->value);
    }
}

static bool is_root(struct finder *finder, uint32_t thread, uint32_t path)
{
    if (length_of(finder, path) > 1)
        return false;
    const struct tally_entry *called = tally_find(&finder->called, thread, path, CALLS_COLUMN);
    return !called ||
           tally_find(&finder->run->timers, thread, path, CALLS_COLUMN)->value > called->value;
}

/* Cut paths can hide that a root was called below itself. But all of a thread runs under its only
 * root, which therefore keeps its whole inclusive cost. */
static void take_remainders(struct finder *finder)
{
    struct tau_run *run = finder->run;
    uint32_t *root_counts = allocate(run->threads.count, sizeof *root_counts);
    array_each (cell, &run->timers.entries)
        if (cell->column == CALLS_COLUMN && is_root(finder, cell->thread, cell->slot))
            root_counts[cell->thread]++;
    array_each (cell, &run->timers.entries) {
        if (!is_root(finder, cell->thread, cell->slot))
            continue;
        bool whole = root_counts[cell->thread] == 1 && is_inclusive(cell->column);
        double called = whole ? 0 : value_beside(&finder->called, cell);
        tally_add(finder->roots, cell->thread, cell->slot, cell->column,
                  fmax(cell->value - called, 0));
    }
    free(root_counts);
}

static bool paths_are_whole(struct finder *finder)
{
    struct tau_run *run = finder->run;
    array_each (cell, &run->timers.entries) {
        struct tau_path path = tau_path_at(&run->paths, cell->slot);
        if (cell->column == CALLS_COLUMN && path.length > 1 &&
            !has_entry(path.length > 2 ? &run->timers : finder->roots, cell->thread, path.parent))
            return false;
    }
    return true;
}

/* Whether a tree gives the flat entry of each of these cells. */
static bool tree_agrees(struct finder *finder, const struct tally *cells)
{
    array_each (cell, &cells->entries) {
        if (length_of(finder, cell->slot) > 1)
            continue;
        double stored = value_beside(&finder->run->timers, cell);
        double derived = value_beside(&finder->called, cell) + value_beside(finder->roots, cell);
        if (fabs(stored - derived) > stored * 1e-10)
            return false;
    }
    return true;
}

enum tau_calls tau_find_roots(struct tau_run *run, struct tally *roots)
{
    /* The paths of a phase profile pair a phase with any timer inside it: they are no calls. */
    bool has_paths = run->longest_path > (run->has_phases ? 2U : 1U);
    struct finder finder = {.run = run, .roots = roots};
    if (has_paths)
        sum_called(&finder);
    take_remainders(&finder);
    enum tau_calls calls = NO_PATHS;
    if (has_paths && !paths_are_whole(&finder))
        calls = CUT_PATHS;
    else if (has_paths)
        calls = tree_agrees(&finder, &run->timers) && tree_agrees(&finder, &finder.called)
                    ? WHOLE_PATHS
                    : ODD_PATHS;
    tally_free(&finder.called);
    return calls;
}
