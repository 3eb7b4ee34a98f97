/* Solved threads take several times the memory of what was measured, and most sessions never look
 * at them. So one is solved when it is chosen, and all are when a plot needs more than was
 * measured: for the nodes alone if that will do, since the arcs are many more. */
#include "model/graph/solve_threads.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/progress.h"
#include "model/graph/graph.h"
#include "model/threads/excerpt.h"
#include "model/threads/thread_store.h"
#include "model/values.h"

#include <stdlib.h>

enum source { MEASURED, SOLVED_NODES, SOLVED_ARCS, SOURCES };

struct solved_threads {
    const struct profile *profile;
    id_list components;
    enum arc_costs costs;
    struct thread_store *stores[SOURCES];
    struct splitter splitter; /* made late, once the graph has all its slots */
    ARRAY(double *) totals;   /* by column, and then by thread */
};

static struct splitter *splitter_of(struct solved_threads *threads)
{
    if (!threads->splitter.whole)
        threads->splitter = splitter_for(&threads->profile->graph, &threads->components);
    return &threads->splitter;
}

static enum source source_of(struct solved_threads *threads, uint32_t slot, uint32_t column)
{
    const struct graph *graph = &threads->profile->graph;
    struct owner owner = splitter_of(threads)->owners[slot];
    bool is_calls = column == CALLS_COLUMN;
    if (owner.kind == OWNED_BY_OTHER)
        return MEASURED;
    if (owner.kind == OWNED_BY_ARC)
        return is_calls ? MEASURED : SOLVED_ARCS;
    return !is_calls && column_side(column) == EXCLUSIVE &&
                   graph->nodes.items[owner.id].slot == slot
               ? MEASURED
               : SOLVED_NODES;
}

static struct excerpt solve_thread(struct solved_threads *threads, uint32_t thread)
{
    return excerpt_solve(splitter_of(threads), threads->profile,
                         thread_store_cells(threads->stores[MEASURED], thread), threads->costs);
}

static bool read_thread(void *state, uint32_t thread, struct values *values, struct error *error)
{
    (void)error;
    struct solved_threads *threads = state;
    struct excerpt excerpt = solve_thread(threads, thread);
    struct cell_sums cells = {0};
    for (uint32_t slot = 0; slot < excerpt.whole_slots.count; slot++) {
        cell_sums_add_slot(&cells, &excerpt.values, slot);
        cell_sums_put(&cells, values, excerpt.whole_slots.items[slot]);
    }
    cell_sums_free(&cells);
    excerpt_free(&threads->splitter, &excerpt);
    return true;
}

static void store_thread(struct solved_threads *threads, uint32_t thread,
                         struct thread_store *const stores[SOURCES])
{
    struct excerpt excerpt = solve_thread(threads, thread);
    for (uint32_t own = 0; own < excerpt.whole_slots.count; own++) {
        uint32_t slot = excerpt.whole_slots.items[own];
        values_each (cell, &excerpt.values, own) {
            struct thread_store *store = stores[source_of(threads, slot, cell.column)];
            if (store)
                thread_store_add_cell(store, thread, slot, cell.column, cell.value);
        }
    }
    excerpt_free(&threads->splitter, &excerpt);
}

static bool work_out(void *state, uint32_t slot, uint32_t column, const struct progress *progress,
                     struct error *error)
{
    struct solved_threads *threads = state;
    enum source wanted = source_of(threads, slot, column);
    if (!thread_store_complete(threads->stores[MEASURED], progress, error))
        return false;
    if (threads->stores[wanted])
        return true;
    struct thread_store *made[SOURCES] = {0};
    for (enum source source = 0; source <= wanted; source++)
        made[source] = threads->stores[source] ? NULL : thread_store_new();
    uint32_t count = threads->profile->threads.count;
    uint32_t done = 0;
    while (done < count &&
           progress_report(progress, "solving threads", (double)done / count, error))
        store_thread(threads, done++, made);
    for (enum source source = 0; source <= wanted; source++) {
        if (done < count)
            thread_store_free(made[source]);
        else if (made[source])
            threads->stores[source] = made[source];
    }
    return done == count;
}

static const double *totals_of(struct solved_threads *threads, uint32_t column)
{
    array_extend(&threads->totals, (size_t)column + 1);
    double **totals = &threads->totals.items[column];
    if (!*totals) {
        *totals = allocate(threads->profile->threads.count, sizeof **totals);
        array_each (node, &threads->profile->graph.nodes)
            thread_store_add_across(threads->stores[MEASURED], node->slot, column + EXCLUSIVE,
                                    *totals);
    }
    return *totals;
}

static bool add_across(void *state, uint32_t slot, uint32_t column, double *sums,
                       struct error *error)
{
    struct solved_threads *threads = state;
    if (!work_out(threads, slot, column, NULL, error))
        return false;
    if (slot != TOTAL_SLOT) {
        thread_store_add_across(threads->stores[source_of(threads, slot, column)], slot, column,
                                sums);
    } else if (column != CALLS_COLUMN && column_side(column) == INCLUSIVE) {
        const double *totals = totals_of(threads, column);
        for (uint32_t thread = 0; thread < threads->profile->threads.count; thread++)
            sums[thread] += totals[thread];
    }
    return true;
}

static void close_threads(void *state)
{
    struct solved_threads *threads = state;
    for (enum source source = 0; source < SOURCES; source++)
        thread_store_free(threads->stores[source]);
    array_each (totals, &threads->totals)
        free(*totals);
    array_free(&threads->totals);
    array_free(&threads->components);
    splitter_free(&threads->splitter);
    free(threads);
}

void solve_threads(struct profile *profile, const id_list *components, enum arc_costs costs)
{
    static const struct thread_reader reader = {read_thread, add_across, NULL, close_threads};
    struct solved_threads *threads = allocate(1, sizeof *threads);
    *threads = (struct solved_threads){profile, .costs = costs,
                                       .stores[MEASURED] = thread_store_of(&profile->threads)};
    array_each (component, components)
        array_push(&threads->components, *component);
    profile->threads =
        (struct threads){profile->threads.count, &reader, threads, .work_out = work_out};
}
