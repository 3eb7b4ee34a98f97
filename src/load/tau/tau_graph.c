/* Paths cut to their last D names, as a call graph.
 *
 * Nodes without a context hold the flat entries, and the arcs between them the calls. With D = 2
 * and no samples the tree unfolds from those. Otherwise it has nodes of its own: one for each
 * "tail", the last D - 1 names of an entry, whose arcs are the entries that start with that tail.
 *
 * A tail's node shows in many rows, but samples must show in one. So each entry with samples gets
 * one route from a root, and the entries on such routes have private copies of their tail's node.
 */
#include "load/tau/tau_graph.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/memory.h"
#include "load/tau/tau_graph_samples.h"
#include "load/tau/tau_paths.h"
#include "load/tau/tau_run.h"
#include "load/tau/tau_scopes.h"
#include "model/graph.h"
#include "model/profile.h"
#include "model/tally.h"
#include "model/values.h"

#include <math.h>
#include <stdlib.h>

struct path_state {
    uint32_t start; /* of an entry of several steps: its path without the last; else NO_ID */
    uint32_t tail;
    uint32_t previous; /* the entry before it on its route; EMPTY_PATH for a root */
    uint32_t arrival;  /* of a tail: the first entry that led to it */
    uint32_t scope;    /* if it is on a route that samples need */
    bool reached, needed;
};

struct builder {
    struct tau_run *run;
    struct profile *profile;
    const struct tally *roots;
    struct tally cells; /* of the graph */
    struct tally tails; /* by path: the sum of the entries that end in it */
    ARRAY(struct path_state) paths;
    struct buckets entries_by_start;
    struct tau_scopes scopes;
};

static void copy_cells(struct builder *builder, const struct tally *from, uint32_t path,
                       uint32_t slot)
{
    for (uint32_t next = tally_last(from, path); next;) {
        const struct tally_entry *cell = &from->entries.items[next - 1];
        tally_add(&builder->cells, cell->thread, slot, cell->column, cell->value);
        next = cell->previous_plus_one;
    }
}

static uint32_t node_of(struct builder *builder, uint32_t path, uint32_t context)
{
    return graph_node(builder->profile, tau_last_step(&builder->run->paths, path).procedure,
                      context);
}

static const struct node *node_at(const struct builder *builder, uint32_t node)
{
    return &builder->profile->graph.nodes.items[node];
}

static uint32_t arc_slot(struct builder *builder, uint32_t caller, uint32_t callee)
{
    uint32_t arc = graph_arc(builder->profile, caller, callee, (struct place){0});
    return builder->profile->graph.arcs.items[arc].slot;
}

/* Under recursion the entries that end in one call can count a cost twice. */
static void cap_arcs(struct builder *builder)
{
    struct tally *cells = &builder->cells;
    array_each (arc, &builder->profile->graph.arcs)
        for (uint32_t next = tally_last(cells, arc->slot); next;) {
            struct tally_entry *cell = &cells->entries.items[next - 1];
            next = cell->previous_plus_one;
            if (cell->column == CALLS_COLUMN || column_side(cell->column) != INCLUSIVE)
                continue;
            const uint32_t ends[] = {arc->caller, arc->callee};
            for (size_t i = 0; i < COUNT_OF(ends); i++) {
                const struct tally_entry *flat =
                    tally_find(cells, cell->thread, node_at(builder, ends[i])->slot, cell->column);
                if (flat)
                    cell->value = fmin(cell->value, flat->value);
            }
        }
}

static void add_flat_graph(struct builder *builder)
{
    struct tau_run *run = builder->run;
    for (uint32_t at = 1; at < run->paths.all.count; at++) {
        if (!tally_last(&run->timers, at))
            continue;
        uint32_t parent = tau_path_at(&run->paths, at).parent;
        uint32_t node = node_of(builder, at, 0);
        copy_cells(builder, &run->timers, at,
                   parent ? arc_slot(builder, node_of(builder, parent, 0), node)
                          : node_at(builder, node)->slot);
    }
    cap_arcs(builder);
}

static void find_tails(struct builder *builder)
{
    struct tau_run *run = builder->run;
    size_t count = run->paths.all.count;
    uint32_t *without_first = allocate(count, sizeof *without_first);
    for (uint32_t at = 0; at < count; at++) {
        struct tau_path path = tau_path_at(&run->paths, at);
        if (path.length > 1 && path.timers == at)
            without_first[at] = tau_path_below(&run->paths, without_first[path.parent], path.step);
        bool is_call = path.length > 1 && tally_last(&run->timers, at);
        array_push(
            &builder->paths,
            (struct path_state){is_call ? path.parent : NO_ID,
                                .tail = path.length == run->longest_path ? without_first[at] : at});
    }
    free(without_first);
    builder->entries_by_start = buckets_by(&builder->paths, start, run->paths.all.count);
    array_extend(&builder->paths, run->paths.all.count);
}

static void sum_tails(struct builder *builder)
{
    struct tau_run *run = builder->run;
    bool tails_are_flat = run->longest_path == 2;
    array_each (cell, &run->timers.entries) {
        bool is_flat = tau_path_at(&run->paths, cell->slot).length == 1;
        if (is_flat == tails_are_flat)
            tally_add(&builder->tails, cell->thread, builder->paths.items[cell->slot].tail,
                      cell->column, cell->value);
    }
    array_each (cell, &builder->roots->entries)
        if (!tails_are_flat)
            tally_add(&builder->tails, cell->thread, cell->slot, cell->column, cell->value);
}

/* Lists the entries that a root leads to, each after the previous one of its shortest route. */
static void find_routes(struct builder *builder, id_list *order)
{
    struct path_state *paths = builder->paths.items;
    for (uint32_t at = 1; at < builder->paths.count; at++)
        if (tally_last(builder->roots, at))
            array_push(order, at);
    for (size_t done = 0; done < order->count; done++) {
        uint32_t entry = order->items[done];
        uint32_t tail = paths[entry].tail;
        paths[entry].reached = true;
        if (paths[tail].arrival)
            continue;
        paths[tail].arrival = entry;
        struct ids next = buckets_get(&builder->entries_by_start, tail);
        for (uint32_t i = 0; i < next.count; i++) {
            paths[next.at[i]].previous = entry;
            array_push(order, next.at[i]);
        }
    }
}

/* The entry below which a sample hangs, or EMPTY_PATH if no root leads to its timer. */
static uint32_t entry_of_sample(const struct builder *builder, uint32_t running)
{
    const struct path_state *state = &builder->paths.items[running];
    return state->reached ? running : state->arrival;
}

static void route_samples(struct builder *builder)
{
    struct tau_run *run = builder->run;
    struct path_state *paths = builder->paths.items;
    id_list order = {0};
    find_routes(builder, &order);
    array_each (cell, &run->samples.entries)
        for (uint32_t at = entry_of_sample(builder, tau_path_at(&run->paths, cell->slot).timers);
             at && !paths[at].needed; at = paths[at].previous)
            paths[at].needed = true;
    array_each (at, &order)
        if (paths[*at].needed)
            paths[*at].scope =
                tau_scope_put(&builder->scopes, *at, paths[paths[*at].previous].scope);
    array_each (cell, &run->samples.entries) {
        uint32_t running = tau_path_at(&run->paths, cell->slot).timers;
        uint32_t entry = entry_of_sample(builder, running);
        if (entry && entry != running)
            tau_scope_put(&builder->scopes, running, paths[paths[entry].previous].scope);
    }
    array_free(&order);
}

static uint32_t shared_node(struct builder *builder, uint32_t tail)
{
    return node_of(builder, tail, 2 * tail + 1);
}

/* The node that an entry leads to when it follows another. NO_ID follows no route. */
static uint32_t node_after(struct builder *builder, uint32_t previous, uint32_t entry)
{
    const struct path_state *state = &builder->paths.items[entry];
    return state->scope && state->previous == previous
               ? tau_node_of_scope(&builder->scopes, state->scope)
               : shared_node(builder, state->tail);
}

/* `entry` is the one whose private node it is, or NO_ID. */
static void fill_node(struct builder *builder, uint32_t node, uint32_t tail, uint32_t entry)
{
    copy_cells(builder, &builder->tails, tail, node_at(builder, node)->slot);
    struct ids next = buckets_get(&builder->entries_by_start, tail);
    for (uint32_t i = 0; i < next.count; i++)
        if (next.at[i] != entry)
            copy_cells(builder, &builder->run->timers, next.at[i],
                       arc_slot(builder, node, node_after(builder, entry, next.at[i])));
}

static void add_tree_nodes(struct builder *builder)
{
    find_tails(builder);
    sum_tails(builder);
    route_samples(builder);
    for (uint32_t at = 1; at < builder->paths.count; at++)
        if (tally_last(&builder->tails, at))
            fill_node(builder, shared_node(builder, at), at, NO_ID);

    size_t read = builder->cells.entries.count;
    for (uint32_t at = 1; at < builder->paths.count; at++) {
        struct path_state state = builder->paths.items[at];
        if (state.scope &&
            profile_may_work_out(builder->profile, builder->cells.entries.count, read))
            fill_node(builder, tau_node_of_scope(&builder->scopes, state.scope), state.tail, at);
    }
    tau_graph_samples(builder->run, &builder->scopes, &builder->cells);
}

void tau_build_graph(struct tau_run *run, const struct tally *roots)
{
    struct profile *profile = run->profile;
    struct builder builder = {run, profile, roots,
                              .scopes = {&run->paths, .merger.profile = profile}};
    profile->shape = SHAPE_GRAPH;
    profile->graph.arcs_have_exclusive = true;
    tau_add_totals(run, &builder.cells);
    add_flat_graph(&builder);

    bool tree_has_own_nodes = run->longest_path > 2 || run->samples.entries.count;
    if (tree_has_own_nodes)
        add_tree_nodes(&builder);
    for (uint32_t at = 1; at < roots->last_plus_one.count; at++) {
        if (!tally_last(roots, at))
            continue;
        uint32_t node =
            tree_has_own_nodes ? node_after(&builder, EMPTY_PATH, at) : node_of(&builder, at, 0);
        copy_cells(&builder, roots, at, node_top_slot(node_at(&builder, node)));
    }

    tally_free(&run->timers);
    tally_free(&builder.tails);
    array_free(&builder.paths);
    buckets_free(&builder.entries_by_start);
    tau_scopes_free(&builder.scopes);
    free(tally_sort_threads(&builder.cells, profile));
    tally_commit(&builder.cells, profile, NULL);
}
