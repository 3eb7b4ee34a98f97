/* Builds a call graph from paths that TAU cut to their last D names (TAU_CALLPATH_DEPTH).
 *
 * Nodes with context 0 hold the flat entries (see tau_paths.h), and the arcs between them hold
 * the calls. If D is 2 and there are no samples, the tree view uses those. Otherwise it gets its
 * own nodes, one for each "tail", which is the last D - 1 names of an entry. A tail's arcs are the
 * entries that start with it. With D = 3, the entry a => b => c is an arc from the tail a => b to
 * the tail b => c.
 *
 * A tail's node appears in many rows, but a sample must appear in only one. So each entry with
 * samples gets one route from a root, and the entries on that route get private copies of their
 * tail's node. */
#include "load/tau/tau_graph.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/memory.h"
#include "load/tau/tau_graph_samples.h"
#include "load/tau/tau_paths.h"
#include "load/tau/tau_run.h"
#include "load/tau/tau_scopes.h"
#include "model/graph/graph.h"
#include "model/profile.h"
#include "model/tally.h"
#include "model/values.h"

#include <assert.h>
#include <stdlib.h>

struct path_state {
    uint32_t prefix; /* for an entry of several steps: its path without the last step; else NO_ID */
    uint32_t tail;
    uint32_t previous;    /* the entry before it on its route; EMPTY_PATH for a root */
    uint32_t first_entry; /* for a tail: the first entry by which find_routes reached it */
    uint32_t scope;       /* its node in `scopes` if it leads to samples; else 0 */
    bool is_reached;      /* a route from a root leads to this entry */
    bool leads_to_samples;
};

/* An entry or a root that ends in a tail, and so adds its costs to that tail's node. */
struct ending {
    uint32_t tail, path;
    enum tau_source source;
};

struct builder {
    struct tau_run *run;
    struct profile *profile;
    struct tau_plan *plan;
    struct tally sampled; /* the graph's cells for the sampled metrics */
    ARRAY(struct ending) endings;
    struct buckets endings_by_tail;
    ARRAY(struct path_state) paths;
    struct buckets entries_by_prefix;
    struct tau_scopes scopes;
};

static uint32_t timer_node(struct builder *builder, uint32_t path, uint32_t context)
{
    return graph_intern_node(builder->profile, tau_last_step(&builder->run->paths, path).procedure,
                             context);
}

static const struct node *node_at(const struct builder *builder, uint32_t node)
{
    return &builder->profile->graph.nodes.items[node];
}

static uint32_t arc_slot(struct builder *builder, uint32_t caller, uint32_t callee)
{
    uint32_t arc = graph_intern_arc(builder->profile, caller, callee, (struct place){0});
    return builder->profile->graph.arcs.items[arc].slot;
}

/* Under recursion, the entries that end in one call can count a cost twice. So limit each arc to
 * the cost of its caller and of its callee. */
static void limit_arc_costs(struct builder *builder)
{
    const struct graph *graph = &builder->profile->graph;
    array_extend(&builder->plan->caps, (size_t)graph->slot_count + 1);
    array_each (arc, &graph->arcs)
        builder->plan->caps.items[arc->slot] = (struct tau_cap){
            {node_at(builder, arc->caller)->slot, node_at(builder, arc->callee)->slot}};
}

static void add_flat_graph(struct builder *builder)
{
    struct tau_run *run = builder->run;
    for (uint32_t at = 1; at < run->paths.all.count; at++) {
        if (!tau_run_has(run, TAU_TIMERS, at))
            continue;
        uint32_t parent = tau_path_at(&run->paths, at).parent;
        uint32_t node = timer_node(builder, at, 0);
        tau_plan_add(builder->plan, TAU_TIMERS, at,
                     parent ? arc_slot(builder, timer_node(builder, parent, 0), node)
                            : node_at(builder, node)->slot);
    }
    limit_arc_costs(builder);
}

static void find_tails(struct builder *builder)
{
    struct tau_run *run = builder->run;
    size_t count = run->paths.all.count;
    uint32_t *without_first = allocate(count, sizeof *without_first);
    for (uint32_t at = 0; at < count; at++) {
        struct tau_path path = tau_path_at(&run->paths, at);
        if (path.length > 1 && path.timer_prefix == at)
            without_first[at] = tau_child_path(&run->paths, without_first[path.parent], path.step);
        bool is_call = path.length > 1 && tau_run_has(run, TAU_TIMERS, at);
        array_push(&builder->paths, (struct path_state){is_call ? path.parent : NO_ID,
                                                        .tail = path.length == run->max_path_length
                                                                    ? without_first[at]
                                                                    : at});
    }
    free(without_first);
    builder->entries_by_prefix = buckets_by(&builder->paths, prefix, run->paths.all.count);
    array_extend(&builder->paths, run->paths.all.count);
}

static void list_endings(struct builder *builder)
{
    struct tau_run *run = builder->run;
    /* If a tail is a single timer, its flat entry is already the sum of all that ends in it. */
    bool tails_are_flat = run->max_path_length == 2;
    for (uint32_t at = 1; at < builder->paths.count; at++) {
        bool is_flat = tau_path_at(&run->paths, at).length == 1;
        if (tau_run_has(run, TAU_TIMERS, at) && is_flat == tails_are_flat)
            array_push(&builder->endings,
                       (struct ending){builder->paths.items[at].tail, at, TAU_TIMERS});
        if (tau_run_has(run, TAU_ROOTS, at) && !tails_are_flat)
            array_push(&builder->endings, (struct ending){at, at, TAU_ROOTS});
    }
    builder->endings_by_tail = buckets_by(&builder->endings, tail, builder->paths.count);
}

/* Lists the entries breadth first from the roots, and sets each one's `previous` to the entry
 * before it on its shortest route. */
static void find_routes(struct builder *builder, id_list *order)
{
    struct path_state *paths = builder->paths.items;
    for (uint32_t at = 1; at < builder->paths.count; at++)
        if (tau_run_has(builder->run, TAU_ROOTS, at))
            array_push(order, at);
    for (size_t done = 0; done < order->count; done++) {
        uint32_t entry = order->items[done];
        uint32_t tail = paths[entry].tail;
        paths[entry].is_reached = true;
        if (paths[tail].first_entry)
            continue;
        paths[tail].first_entry = entry;
        struct ids next = buckets_get(&builder->entries_by_prefix, tail);
        for (uint32_t i = 0; i < next.count; i++) {
            paths[next.at[i]].previous = entry;
            array_push(order, next.at[i]);
        }
    }
}

/* Returns the entry that a timer's samples go under, or EMPTY_PATH if no root leads to the
 * timer. */
static uint32_t find_sample_entry(const struct builder *builder, uint32_t timer_path)
{
    assert(builder->paths.items);
    const struct path_state *state = &builder->paths.items[timer_path];
    return state->is_reached ? timer_path : state->first_entry;
}

/* Gives a scope to each entry on a route to samples, and attaches the sampled timers. */
static void route_samples(struct builder *builder)
{
    struct tau_run *run = builder->run;
    struct path_state *paths = builder->paths.items;
    id_list order = {0};
    find_routes(builder, &order);
    array_each (cell, &run->samples.entries)
        for (uint32_t at =
                 find_sample_entry(builder, tau_path_at(&run->paths, cell->slot).timer_prefix);
             at && !paths[at].leads_to_samples; at = paths[at].previous)
            paths[at].leads_to_samples = true;
    array_each (at, &order)
        if (paths[*at].leads_to_samples)
            paths[*at].scope =
                tau_scope_attach(&builder->scopes, *at, paths[paths[*at].previous].scope);
    array_each (cell, &run->samples.entries) {
        uint32_t timer_path = tau_path_at(&run->paths, cell->slot).timer_prefix;
        uint32_t entry = find_sample_entry(builder, timer_path);
        if (entry && entry != timer_path)
            tau_scope_attach(&builder->scopes, timer_path, paths[paths[entry].previous].scope);
    }
    array_free(&order);
}

/* Returns the node that a tail has in all rows that lead to no samples. Its context is odd, since
 * tau_scope_graph_node uses the even ones. */
static uint32_t shared_node(struct builder *builder, uint32_t tail)
{
    return timer_node(builder, tail, 2 * tail + 1);
}

/* Returns the node that `entry` leads to when it follows `previous`: the entry's private node if
 * `previous` precedes it on its route, and otherwise the shared node of its tail. */
static uint32_t next_node(struct builder *builder, uint32_t previous, uint32_t entry)
{
    const struct path_state *state = &builder->paths.items[entry];
    return state->scope && state->previous == previous
               ? tau_scope_graph_node(&builder->scopes, state->scope)
               : shared_node(builder, state->tail);
}

/* Assigns a node its costs and arcs. `entry` is the owner of a private node, or NO_ID for a shared
 * one. */
static void fill_node(struct builder *builder, uint32_t node, uint32_t tail, uint32_t entry)
{
    struct ids endings = buckets_get(&builder->endings_by_tail, tail);
    for (uint32_t i = 0; i < endings.count; i++) {
        const struct ending *ending = &builder->endings.items[endings.at[i]];
        tau_plan_add(builder->plan, ending->source, ending->path, node_at(builder, node)->slot);
    }
    struct ids next = buckets_get(&builder->entries_by_prefix, tail);
    for (uint32_t i = 0; i < next.count; i++)
        if (next.at[i] != entry)
            tau_plan_add(builder->plan, TAU_TIMERS, next.at[i],
                         arc_slot(builder, node, next_node(builder, entry, next.at[i])));
}

static void add_tree_nodes(struct builder *builder)
{
    find_tails(builder);
    list_endings(builder);
    route_samples(builder);
    for (uint32_t at = 1; at < builder->paths.count; at++)
        if (buckets_get(&builder->endings_by_tail, at).count)
            fill_node(builder, shared_node(builder, at), at, NO_ID);

    /* Private nodes copy assignments, so limit their growth relative to the input. Each assignment
     * yields at least three cells: the calls, and both sides of a metric. */
    const size_t cells_per_assignment = column_count(1);
    const size_t *assignment_count = &builder->plan->assignments[TAU_TIMERS].count;
    size_t input_cells = cells_per_assignment * *assignment_count;
    for (uint32_t at = 1; at < builder->paths.count; at++) {
        struct path_state state = builder->paths.items[at];
        if (state.scope &&
            profile_check_expansion(builder->profile, cells_per_assignment * *assignment_count,
                                    input_cells))
            fill_node(builder, tau_scope_graph_node(&builder->scopes, state.scope), state.tail, at);
    }
    tau_graph_samples(builder->run, &builder->scopes, &builder->sampled);
}

void tau_build_graph(struct tau_plan *plan)
{
    struct tau_run *run = plan->run;
    struct profile *profile = run->profile;
    struct builder builder = {run, profile, plan,
                              .scopes = {&run->paths, .merger.profile = profile}};
    profile->shape = SHAPE_GRAPH;
    profile->graph.arcs_have_exclusive = true;

    add_flat_graph(&builder);

    bool tree_has_own_nodes = run->max_path_length > 2 || run->samples.entries.count;
    if (tree_has_own_nodes)
        add_tree_nodes(&builder);
    for (uint32_t at = 1; at < run->in_store[TAU_ROOTS].count; at++) {
        if (!tau_run_has(run, TAU_ROOTS, at))
            continue;
        uint32_t node =
            tree_has_own_nodes ? next_node(&builder, EMPTY_PATH, at) : timer_node(&builder, at, 0);
        tau_plan_add(plan, TAU_ROOTS, at, node_root_slot(node_at(&builder, node)));
    }

    array_free(&builder.endings);
    buckets_free(&builder.endings_by_tail);
    array_free(&builder.paths);
    buckets_free(&builder.entries_by_prefix);
    tau_scopes_free(&builder.scopes);
    tally_commit(&builder.sampled, profile, NULL);
}
