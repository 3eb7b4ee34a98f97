#include "load/tau/tau_graph_samples.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/index.h"
#include "load/tau/tau_paths.h"
#include "model/graph/graph.h"
#include "model/profile.h"
#include "model/tally.h"
#include "model/values.h"

struct sampler {
    struct profile *profile;
    struct tau_scopes *scopes;
    struct tally *cells; /* by the graph's slot */
    struct tally by_scope;
    struct map on_stack; /* how often a procedure or a call is on the stack of the walk */
};

uint32_t tau_scope_graph_node(struct tau_scopes *scopes, uint32_t scope)
{
    return graph_intern_node(scopes->merger.profile, scopes->merger.nodes.items[scope].procedure,
                             2 * scope);
}

static void add_sample(struct sampler *sampler, const struct tally_entry *cell)
{
    struct profile *profile = sampler->profile;
    struct tau_step step = tau_last_step(sampler->scopes->paths, cell->slot);
    uint32_t scope = tau_scope_for_path(sampler->scopes, cell->slot);
    uint32_t line =
        graph_intern_line(profile, graph_intern_node(profile, step.procedure, 0), step.place);
    uint32_t inclusive = column_index(column_metric(cell->column), INCLUSIVE);
    tally_add(&sampler->by_scope, cell->thread, scope, cell->column, cell->value);
    tally_add(&sampler->by_scope, cell->thread, scope, inclusive, cell->value);
    tally_add(sampler->cells, cell->thread, TOTAL_SLOT, inclusive, cell->value);
    tally_add(sampler->cells, cell->thread, profile->graph.lines.items[line].slot, cell->column,
              cell->value);
}

/* Adds a scope's inclusive or exclusive cells to a slot of a tally, which may be `by_scope`
 * itself. */
static void add_side(struct sampler *sampler, uint32_t scope, enum side side, struct tally *tally,
                     uint32_t slot)
{
    const struct tally *by_scope = &sampler->by_scope;
    for (uint32_t next = tally_last_plus_one(by_scope, scope); next;) {
        struct tally_entry cell = by_scope->entries.items[next - 1];
        if (column_side(cell.column) == side)
            tally_add(tally, cell.thread, slot, cell.column, cell.value);
        next = cell.previous_plus_one;
    }
}

static void add_scope_costs(struct sampler *sampler, uint32_t scope, uint32_t slot,
                            bool with_inclusive)
{
    add_side(sampler, scope, EXCLUSIVE, sampler->cells, slot);
    if (with_inclusive)
        add_side(sampler, scope, INCLUSIVE, sampler->cells, slot);
}

static void add_to_tree(struct sampler *sampler, uint32_t at)
{
    struct graph *graph = &sampler->profile->graph;
    struct scope scope = sampler->scopes->merger.nodes.items[at];
    uint32_t node = tau_scope_graph_node(sampler->scopes, at);
    uint32_t incoming_slot = node_root_slot(&graph->nodes.items[node]);
    if (scope.parent) {
        uint32_t caller = tau_scope_graph_node(sampler->scopes, scope.parent);
        uint32_t arc = graph_intern_arc(sampler->profile, caller, node, scope.place);
        incoming_slot = graph->arcs.items[arc].slot;
    }
    add_scope_costs(sampler, at, graph->nodes.items[node].slot, true);
    add_scope_costs(sampler, at, incoming_slot, true);
}

/* Adjusts how often a call is on the stack, or a procedure if `caller` is NO_ID. Returns whether it
 * is now there exactly once. */
static bool count_on_stack(struct sampler *sampler, uint32_t caller, uint32_t callee, int change)
{
    uint32_t count = map_get(&sampler->on_stack, map_key(caller, callee));
    count = (count == NO_ID ? 0 : count) + (uint32_t)change;
    map_put(&sampler->on_stack, map_key(caller, callee), count);
    return count == 1;
}

/* Under recursion, only the outermost scope of a procedure or a call adds inclusive cost. */
static void enter_scope(struct sampler *sampler, uint32_t at)
{
    struct profile *profile = sampler->profile;
    const struct scope *scopes = sampler->scopes->merger.nodes.items;
    uint32_t caller = scopes[scopes[at].parent].procedure;
    uint32_t node = graph_intern_node(profile, scopes[at].procedure, 0);
    add_scope_costs(sampler, at, profile->graph.nodes.items[node].slot,
                    count_on_stack(sampler, NO_ID, scopes[at].procedure, 1));
    bool outermost_call = count_on_stack(sampler, caller, scopes[at].procedure, 1);
    if (caller) {
        uint32_t arc = graph_intern_arc(profile, graph_intern_node(profile, caller, 0), node,
                                        scopes[at].place);
        add_scope_costs(sampler, at, profile->graph.arcs.items[arc].slot, outermost_call);
    }
    add_to_tree(sampler, at);
}

static void leave_scope(struct sampler *sampler, uint32_t at)
{
    const struct scope *scopes = sampler->scopes->merger.nodes.items;
    count_on_stack(sampler, NO_ID, scopes[at].procedure, -1);
    count_on_stack(sampler, scopes[scopes[at].parent].procedure, scopes[at].procedure, -1);
}

/* Enters the scopes depth first, after leaving those that are not ancestors of the next one. */
static void walk_scopes(struct sampler *sampler)
{
    const scope_list *scopes = &sampler->scopes->merger.nodes;
    struct buckets children = buckets_by(scopes, parent, scopes->count);
    id_list pending = {0};
    array_push(&pending, 0);
    for (uint32_t current = 0; pending.count;) {
        uint32_t next = array_pop(&pending);
        if (next) {
            for (; current != scopes->items[next].parent; current = scopes->items[current].parent)
                leave_scope(sampler, current);
            enter_scope(sampler, current = next);
        }
        struct ids below = buckets_get(&children, next);
        while (below.count)
            array_push(&pending, below.at[--below.count]);
    }
    array_free(&pending);
    buckets_free(&children);
}

void tau_graph_samples(struct tau_run *run, struct tau_scopes *scopes, struct tally *cells)
{
    if (!run->samples.entries.count)
        return;
    struct sampler sampler = {run->profile, scopes, .cells = cells};
    array_each (cell, &run->samples.entries)
        add_sample(&sampler, cell);
    const scope_list *nodes = &scopes->merger.nodes;
    size_t input_size = sampler.by_scope.entries.count + nodes->count;
    /* A scope comes after its parent, so one pass backwards sums the inclusive costs. */
    for (uint32_t at = (uint32_t)nodes->count;
         --at && profile_check_expansion(run->profile, sampler.by_scope.entries.count, input_size);)
        add_side(&sampler, at, INCLUSIVE, &sampler.by_scope, nodes->items[at].parent);
    if (profile_is_ok(run->profile))
        walk_scopes(&sampler);
    tally_free(&sampler.by_scope);
    map_free(&sampler.on_stack);
}
