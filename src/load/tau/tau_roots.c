#include "load/tau/tau_roots.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/progress.h"
#include "load/loader.h"
#include "load/tau/tau_paths.h"
#include "model/tally.h"
#include "model/threads/thread_store.h"
#include "model/values.h"

#include <math.h>
#include <stdlib.h>

/* The tallies hold one thread at a time, as thread 0. Their slots are the timers' flat paths. */
struct finder {
    struct tau_run *run;
    bool has_paths;
    id_list flat_paths;             /* by path: the flat path of its last timer */
    uint32_t *last_thread_plus_one; /* by path: the last thread that had an entry there */
    struct tally flat, roots;
    struct tally called; /* for each timer, the sum of the path entries that end in it */
};

static bool is_inclusive(uint32_t column)
{
    return column != CALLS_COLUMN && column_side(column) == INCLUSIVE;
}

/* Returns the tally's value for the same slot and column as `cell`, or 0. */
static double matching_value(struct tally *tally, const struct tally_entry *cell)
{
    const struct tally_entry *found = tally_find(tally, 0, cell->slot, cell->column);
    return found ? found->value : 0;
}

/* Fills `flat` and `called`. A flat entry counts recursion once, so recursive paths add nothing to
 * the inclusive cost in `called`. */
static void sum_by_timer(struct finder *finder, const thread_cell_list *cells)
{
    array_each (cell, cells) {
        struct tau_path path = tau_path_at(&finder->run->paths, cell->slot);
        if (path.length == 1)
            tally_add(&finder->flat, 0, cell->slot, cell->column, cell->value);
        else if (finder->has_paths && !(path.is_recursive && is_inclusive(cell->column)))
            tally_add(&finder->called, 0, finder->flat_paths.items[cell->slot], cell->column,
                      cell->value);
    }
}

/* A timer is a root if no call path ends in it, or if those that do have fewer calls than it. */
static bool is_root(struct finder *finder, uint32_t path)
{
    const struct tally_entry *called = tally_find(&finder->called, 0, path, CALLS_COLUMN);
    return !called || tally_find(&finder->flat, 0, path, CALLS_COLUMN)->value > called->value;
}

/* A root gets the part of its flat entry that no path accounts for. But a thread's only root keeps
 * its whole inclusive cost, since cut paths can hide that it was called recursively. */
static void compute_root_costs(struct finder *finder)
{
    uint32_t root_count = 0;
    array_each (cell, &finder->flat.entries)
        root_count += cell->column == CALLS_COLUMN && is_root(finder, cell->slot);
    array_each (cell, &finder->flat.entries) {
        if (!is_root(finder, cell->slot))
            continue;
        bool keeps_whole_cost = root_count == 1 && is_inclusive(cell->column);
        double called = keeps_whole_cost ? 0 : matching_value(&finder->called, cell);
        tally_add(&finder->roots, 0, cell->slot, cell->column, fmax(cell->value - called, 0));
    }
}

/* The total is the sum of the flat entries' exclusive costs. */
static void add_total(struct finder *finder)
{
    array_each (cell, &finder->flat.entries)
        if (cell->column != CALLS_COLUMN && column_side(cell->column) == EXCLUSIVE)
            tally_add(&finder->roots, 0, EMPTY_PATH,
                      column_index(column_metric(cell->column), INCLUSIVE), cell->value);
}

/* Paths are whole if each one of two steps starts at a root, and each longer one's prefix is an
 * entry of the thread too. One pass is enough, since a path's cells come after its prefix's. */
static bool paths_are_whole(struct finder *finder, uint32_t thread, const thread_cell_list *cells)
{
    array_each (cell, cells) {
        if (cell->column != CALLS_COLUMN)
            continue;
        struct tau_path path = tau_path_at(&finder->run->paths, cell->slot);
        finder->last_thread_plus_one[cell->slot] = thread + 1;
        if (path.length > 2 ? finder->last_thread_plus_one[path.parent] != thread + 1
                            : path.length == 2 && !tally_last_plus_one(&finder->roots, path.parent))
            return false;
    }
    return true;
}

/* Whether, for each of these cells, the paths and the root add up to the flat entry. */
static bool paths_add_up(struct finder *finder, const struct tally *cells)
{
    const double rounding_tolerance = 1e-10;
    array_each (cell, &cells->entries) {
        double stored = matching_value(&finder->flat, cell);
        double derived =
            matching_value(&finder->called, cell) + matching_value(&finder->roots, cell);
        if (fabs(stored - derived) > stored * rounding_tolerance)
            return false;
    }
    return true;
}

/* Stores one thread's roots and total. Takes the coverage of the earlier threads, and returns the
 * coverage with this one included. */
static enum tau_path_coverage find_in_thread(struct finder *finder, uint32_t thread,
                                             enum tau_path_coverage coverage)
{
    const thread_cell_list *cells = thread_store_cells(finder->run->stores[TAU_TIMERS], thread);
    tally_clear(&finder->flat);
    tally_clear(&finder->called);
    tally_clear(&finder->roots);
    sum_by_timer(finder, cells);
    compute_root_costs(finder);
    add_total(finder);
    array_each (cell, &finder->roots.entries)
        tau_store(finder->run, TAU_ROOTS, thread, cell->slot, cell->column, cell->value);
    if (coverage == NO_PATHS || coverage == CUT_PATHS)
        return coverage;
    if (!paths_are_whole(finder, thread, cells))
        return CUT_PATHS;
    return coverage == WHOLE_PATHS && paths_add_up(finder, &finder->flat) &&
                   paths_add_up(finder, &finder->called)
               ? WHOLE_PATHS
               : INCONSISTENT_PATHS;
}

enum tau_path_coverage tau_find_roots(struct tau_run *run)
{
    /* In a phase profile, a path of two steps pairs a phase with any timer inside it, and is not a
     * call. */
    bool has_paths = run->max_path_length > (run->has_phases ? 2U : 1U);
    size_t count = run->paths.all.count;
    struct finder finder = {run, has_paths,
                            .last_thread_plus_one = allocate(count, sizeof(uint32_t))};
    for (uint32_t at = 0; finder.has_paths && at < count; at++)
        array_push(&finder.flat_paths,
                   tau_run_has(run, TAU_TIMERS, at) ? tau_flat_path(&run->paths, at) : NO_ID);
    enum tau_path_coverage coverage = finder.has_paths ? WHOLE_PATHS : NO_PATHS;
    for (uint32_t thread = 0;
         thread < run->threads.count &&
         progress_report(run->load->options->progress, "finding roots",
                         (double)thread / (double)run->threads.count, run->load->error);
         thread++)
        coverage = find_in_thread(&finder, thread, coverage);
    array_free(&finder.flat_paths);
    free(finder.last_thread_plus_one);
    tally_free(&finder.flat);
    tally_free(&finder.called);
    tally_free(&finder.roots);
    return coverage;
}
