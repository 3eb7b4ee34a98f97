#include "model/merger.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/index.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/progress.h"
#include "model/code.h"
#include "model/profile.h"
#include "model/values.h"

#include <stdlib.h>

static void ensure_root(struct merger *merger)
{
    if (!merger->nodes.count)
        array_push(&merger->nodes, (struct scope){.parent = NO_ID});
}

uint32_t merger_intern_child(struct merger *merger, struct scope scope)
{
    ensure_root(merger);
    scope.end = merger->nodes.items[scope.parent].end + 1;
    if (scope.end > LIMIT_DEPTH) {
        profile_fail_limit(merger->profile, "levels of nesting", LIMIT_DEPTH);
        return scope.parent;
    }
    if (!profile_has_room(merger->profile, merger->nodes.count))
        return scope.parent;
    return index_intern(&merger->index, &merger->nodes, &scope, end);
}

void merger_add_cost(struct merger *merger, uint32_t thread, uint32_t node, uint32_t metric,
                     double cost)
{
    tally_add(&merger->exclusive_costs, thread, node, column_index(metric, EXCLUSIVE), cost);
}

static void add_tally(struct tally *tally, const struct tally *other, uint32_t thread,
                      const uint32_t *renumbered)
{
    array_each (entry, &other->entries)
        tally_add(tally, thread, renumbered[entry->slot], entry->column, entry->value);
}

void merger_add_tree(struct merger *merger, const struct merger *other, uint32_t thread)
{
    uint32_t *renumbered = allocate(other->nodes.count + 1, sizeof *renumbered);
    for (size_t node = 1; node < other->nodes.count; node++) {
        struct scope scope = other->nodes.items[node];
        scope.parent = renumbered[scope.parent];
        renumbered[node] = merger_intern_child(merger, scope);
    }
    add_tally(&merger->exclusive_costs, &other->exclusive_costs, thread, renumbered);
    add_tally(&merger->raw_values, &other->raw_values, thread, renumbered);
    time_store_add_store(&merger->times, &other->times, thread, renumbered);
    free(renumbered);
}

/* Returns a new array that tells for each node whether it contains a line, other than those of the
 * frames below it. */
static bool *find_nodes_with_lines(const scope_list *nodes)
{
    bool *has_lines = allocate(nodes->count, sizeof *has_lines);
    for (size_t node = nodes->count; node-- > 1;) {
        const struct scope *scope = &nodes->items[node];
        if (kind_is_line(scope->kind) || (has_lines[node] && !kind_is_frame(scope->kind)))
            has_lines[scope->parent] = true;
    }
    return has_lines;
}

/* Adds each exclusive cost as an inclusive one too. A cost on a frame that has lines first moves to
 * that frame's line 0. */
static void add_inclusive_costs(struct merger *merger)
{
    struct tally *tally = &merger->exclusive_costs;
    bool *has_lines = find_nodes_with_lines(&merger->nodes);
    uint32_t *moved_to = allocate(merger->nodes.count, sizeof *moved_to);
    for (size_t at = 0, count = tally->entries.count;
         at < count && meter_step(&merger->profile->meter, 1); at++) {
        struct tally_entry entry = tally->entries.items[at];
        uint32_t inclusive = column_index(column_metric(entry.column), INCLUSIVE);
        struct scope node = merger->nodes.items[entry.slot];
        if (kind_is_frame(node.kind) && has_lines[entry.slot]) {
            struct place place = {merger->profile->procedures.items[node.procedure].place.file, 0};
            /* The label keeps this scope apart from an existing scope of the same kind and place,
             * whose costs this loop has yet to visit. */
            name_id label = profile_intern(merger->profile, "<no line>");
            entry.slot = merger_intern_child(merger, (struct scope){entry.slot, KIND_FLAT_ONLY_LINE,
                                                                    .name = label, .place = place});
            moved_to[tally->entries.items[at].slot] = entry.slot;
            tally->entries.items[at].value = 0;
            tally_add(tally, entry.thread, entry.slot, entry.column, entry.value);
        }
        tally_add(tally, entry.thread, entry.slot, inclusive, entry.value);
    }
    time_store_move_costs(&merger->times, moved_to);
    free(moved_to);
    free(has_lines);
}

/* Adds each node's costs to its parent, except a frame's exclusive cost. Children are made after
 * their parents, so one backward pass is enough. */
static void sum_upward(struct merger *merger)
{
    struct tally *tally = &merger->exclusive_costs;
    size_t input_size = tally->entries.count + merger->nodes.count;
    for (size_t node = tally->last_plus_one.count;
         node-- > 1 &&
         profile_check_expansion(merger->profile, tally->entries.count, input_size);) {
        const struct scope *scope = &merger->nodes.items[node];
        for (uint32_t next = tally->last_plus_one.items[node]; next;) {
            struct tally_entry entry = tally->entries.items[next - 1];
            if (column_side(entry.column) == INCLUSIVE || !kind_is_frame(scope->kind))
                tally_add(tally, entry.thread, scope->parent, entry.column, entry.value);
            next = entry.previous_plus_one;
        }
    }
}

/* Subtracts each loop's exclusive cost from the loop around it. Outer loops come first, so the
 * inner loop's cost still includes the loops nested in it. */
static void subtract_inner_loops(struct merger *merger)
{
    struct tally *tally = &merger->exclusive_costs;
    const struct scope *nodes = merger->nodes.items;

    for (uint32_t node = 1; node < merger->nodes.count; node++) {
        uint32_t parent = nodes[node].parent;
        if (nodes[node].kind != KIND_LOOP || nodes[parent].kind != KIND_LOOP)
            continue;
        for (uint32_t next = tally_last_plus_one(tally, node); next;) {
            struct tally_entry entry = tally->entries.items[next - 1];
            if (column_side(entry.column) == EXCLUSIVE)
                tally_add(tally, entry.thread, parent, entry.column, -entry.value);
            next = entry.previous_plus_one;
        }
    }
}

uint32_t *merger_commit_tree_only(struct merger *merger)
{
    ensure_root(merger);
    index_free(&merger->index);
    uint32_t *renumbered = allocate(merger->nodes.count, sizeof *renumbered);
    struct buckets children = buckets_by(&merger->nodes, parent, merger->nodes.count);
    id_list pending = {0};
    array_push(&pending, 0);
    while (pending.count && meter_step(&merger->profile->meter, 1)) {
        uint32_t node = array_pop(&pending);
        if (node) {
            struct scope scope = merger->nodes.items[node];
            scope.parent = renumbered[scope.parent];
            scope.end = 0;
            renumbered[node] = tree_append(merger->profile, scope);
        }
        struct ids child_ids = buckets_get(&children, node);
        while (child_ids.count)
            array_push(&pending, child_ids.at[--child_ids.count]);
    }
    array_free(&pending);
    buckets_free(&children);
    array_free(&merger->nodes);
    return renumbered;
}

uint32_t *merger_commit_with_map(struct merger *merger)
{
    ensure_root(merger);
    add_inclusive_costs(merger);
    sum_upward(merger);
    subtract_inner_loops(merger);
    if (!profile_is_ok(merger->profile))
        tally_free(&merger->exclusive_costs);
    array_each (entry, &merger->raw_values.entries)
        tally_add(&merger->exclusive_costs, entry->thread, entry->slot, entry->column,
                  entry->value);
    tally_free(&merger->raw_values);

    uint32_t *renumbered = merger_commit_tree_only(merger);
    uint32_t *threads = merger->keeps_thread_order
                            ? NULL
                            : tally_sort_threads(&merger->exclusive_costs, merger->profile);
    time_store_renumber(&merger->times, renumbered, threads,
                        merger->profile->thread_identities.count);
    time_store_commit(&merger->times, merger->profile);
    free(threads);
    tally_commit(&merger->exclusive_costs, merger->profile, renumbered);
    return renumbered;
}

void merger_commit(struct merger *merger)
{
    free(merger_commit_with_map(merger));
}

void merger_free(struct merger *merger)
{
    array_free(&merger->nodes);
    index_free(&merger->index);
    tally_free(&merger->exclusive_costs);
    tally_free(&merger->raw_values);
    time_store_free(&merger->times);
}
