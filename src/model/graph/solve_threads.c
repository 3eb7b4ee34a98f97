/* Solved threads take several times the memory of the measured values, and most sessions never look
 * at them. So a thread is solved only when the user selects it. All threads are solved when a plot
 * needs a value that was not measured. Arcs far outnumber nodes, so their values are stored only if
 * the plot needs those too. */
#include "model/graph/solve_threads.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/progress.h"
#include "model/graph/graph.h"
#include "model/graph/subgraph.h"
#include "model/threads/thread_store.h"
#include "model/values.h"

#include <stdlib.h>

/* The stores of cells: those that the loader measured, and those that solving computes. */
enum source { MEASURED, SOLVED_NODES, SOLVED_ARCS, SOURCE_COUNT };

struct solved_threads {
    const struct profile *profile;
    id_list components;
    enum arc_costs costs;
    struct thread_store *stores[SOURCE_COUNT];
    struct subgraph_maker maker; /* made on first use, when the graph has all its slots */
    ARRAY(double *) totals;      /* by column, and then by thread */
};

static struct subgraph_maker *get_maker(struct solved_threads *threads)
{
    if (!threads->maker.full_graph)
        threads->maker = subgraph_maker_new(&threads->profile->graph, &threads->components);
    return &threads->maker;
}

/* Tells which store holds a cell. Solving leaves these as they were measured: lines, instructions,
 * the calls of arcs, and the exclusive costs of nodes. The total counts as measured, but
 * get_thread_totals computes it. */
static enum source source_for_cell(struct solved_threads *threads, uint32_t slot, uint32_t column)
{
    const struct graph *graph = &threads->profile->graph;
    struct slot_owner owner = get_maker(threads)->owners[slot];
    bool is_calls = column == CALLS_COLUMN;
    if (owner.kind == OWNED_BY_OTHER)
        return MEASURED;
    if (owner.kind == OWNED_BY_ARC)
        return is_calls ? MEASURED : SOLVED_ARCS;
    bool is_exclusive = !is_calls && column_side(column) == EXCLUSIVE;
    bool is_root_slot = slot != graph->nodes.items[owner.id].slot;
    return is_exclusive && !is_root_slot ? MEASURED : SOLVED_NODES;
}

static struct subgraph solve_thread(struct solved_threads *threads, uint32_t thread)
{
    return subgraph_solve(get_maker(threads), threads->profile,
                          thread_store_cells(threads->stores[MEASURED], thread), threads->costs);
}

static bool read_thread(void *state, uint32_t thread, struct values *values, struct error *error)
{
    (void)error;
    struct solved_threads *threads = state;
    struct subgraph subgraph = solve_thread(threads, thread);
    struct cell_sums cells = {0};
    for (uint32_t slot = 0; slot < subgraph.original_slots.count; slot++) {
        cell_sums_add_slot(&cells, &subgraph.values, slot);
        cell_sums_put(&cells, values, subgraph.original_slots.items[slot]);
    }
    cell_sums_free(&cells);
    subgraph_free(&threads->maker, &subgraph);
    return true;
}

/* Solves a thread, and adds each of its cells to the store for that cell, unless that is NULL. */
static void store_thread(struct solved_threads *threads, uint32_t thread,
                         struct thread_store *const stores[SOURCE_COUNT])
{
    struct subgraph subgraph = solve_thread(threads, thread);
    for (uint32_t local_slot = 0; local_slot < subgraph.original_slots.count; local_slot++) {
        uint32_t slot = subgraph.original_slots.items[local_slot];
        values_each (cell, &subgraph.values, local_slot) {
            struct thread_store *store = stores[source_for_cell(threads, slot, cell.column)];
            if (store)
                thread_store_add_cell(store, thread, slot, cell.column, cell.value);
        }
    }
    subgraph_free(&threads->maker, &subgraph);
}

/* If the store that holds the cell is missing, solves all threads to fill it and the missing stores
 * before it. A stop discards the new stores. */
static bool prepare_cell(void *state, uint32_t slot, uint32_t column,
                         const struct progress *progress, struct error *error)
{
    struct solved_threads *threads = state;
    enum source wanted = source_for_cell(threads, slot, column);
    if (!thread_store_compute_all(threads->stores[MEASURED], progress, error))
        return false;
    if (threads->stores[wanted])
        return true;
    struct thread_store *new_stores[SOURCE_COUNT] = {0};
    for (enum source source = 0; source <= wanted; source++)
        new_stores[source] = threads->stores[source] ? NULL : thread_store_new();
    uint32_t count = threads->profile->threads.count;
    uint32_t done = 0;
    while (done < count &&
           progress_report(progress, "solving threads", (double)done / count, error))
        store_thread(threads, done++, new_stores);
    for (enum source source = 0; source <= wanted; source++) {
        if (done < count)
            thread_store_free(new_stores[source]);
        else if (new_stores[source])
            threads->stores[source] = new_stores[source];
    }
    return done == count;
}

/* Returns each thread's total in an inclusive column, which is the sum of its nodes' exclusive
 * costs. */
static const double *get_thread_totals(struct solved_threads *threads, uint32_t column)
{
    array_extend(&threads->totals, (size_t)column + 1);
    double **totals = &threads->totals.items[column];
    if (!*totals) {
        *totals = allocate(threads->profile->threads.count, sizeof **totals);
        array_each (node, &threads->profile->graph.nodes)
            thread_store_add_per_thread(threads->stores[MEASURED], node->slot,
                                        column_index(column_metric(column), EXCLUSIVE), *totals);
    }
    return *totals;
}

static bool add_per_thread(void *state, uint32_t slot, uint32_t column, double *sums,
                           struct error *error)
{
    struct solved_threads *threads = state;
    if (!prepare_cell(threads, slot, column, NULL, error))
        return false;
    if (slot != TOTAL_SLOT) {
        thread_store_add_per_thread(threads->stores[source_for_cell(threads, slot, column)], slot,
                                    column, sums);
    } else if (column != CALLS_COLUMN && column_side(column) == INCLUSIVE) {
        const double *totals = get_thread_totals(threads, column);
        for (uint32_t thread = 0; thread < threads->profile->threads.count; thread++)
            sums[thread] += totals[thread];
    }
    return true;
}

static void close_threads(void *state)
{
    struct solved_threads *threads = state;
    for (enum source source = 0; source < SOURCE_COUNT; source++)
        thread_store_free(threads->stores[source]);
    array_each (totals, &threads->totals)
        free(*totals);
    array_free(&threads->totals);
    array_free(&threads->components);
    subgraph_maker_free(&threads->maker);
    free(threads);
}

void solve_threads(struct profile *profile, const id_list *components, enum arc_costs costs)
{
    static const struct thread_reader reader = {read_thread, add_per_thread, NULL, close_threads};
    struct solved_threads *threads = allocate(1, sizeof *threads);
    *threads = (struct solved_threads){profile, .costs = costs,
                                       .stores[MEASURED] = thread_store_ensure(&profile->threads)};
    array_each (component, components)
        array_push(&threads->components, *component);
    profile->threads =
        (struct threads){profile->threads.count, &reader, threads, .prepare_cell = prepare_cell};
}
