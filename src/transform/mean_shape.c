#include "transform/mean_shape.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/index.h"
#include "base/memory.h"
#include "model/code.h"
#include "model/graph/graph.h"
#include "model/instructions.h"
#include "model/merger.h"
#include "model/tree.h"
#include "model/values.h"

#include <stdlib.h>
#include <string.h>

/* A group of procedures with the same name, module and place. Their `variant` numbers differ
 * between runs, so they are matched by their order in the group. */
struct name_group {
    name_id name, module;
    struct place place;
    uint32_t seen; /* how many of them the current repetition has had so far */
};

struct builder {
    struct profile *mean;
    const struct profile *repeat;
    uint32_t *procedures; /* the mean's procedure for each of the repetition's */

    ARRAY(struct name_group) name_groups;
    struct index name_group_index;
    /* The mean's procedure, by name group and position in that group. */
    struct map procedures_by_order;

    struct merger merger;
    /* The graph's nodes that only the tree view uses, by caller and procedure. */
    struct map contexts;
    /* By the merger's or the graph's node: whether it has source lines in any repetition. */
    ARRAY(bool) has_lines;
};

static name_id name_in_mean(const struct builder *builder, name_id name)
{
    return name ? profile_intern(builder->mean, profile_text(builder->repeat, name)) : NO_NAME;
}

static struct place place_in_mean(const struct builder *builder, struct place place)
{
    return (struct place){name_in_mean(builder, place.file), place.line};
}

/* Fills `procedures` for the current repetition, and adds those that the mean lacks. */
static void match_procedures(struct builder *builder)
{
    struct profile *mean = builder->mean;
    array_each (group, &builder->name_groups)
        group->seen = 0;
    for (size_t at = 1; at < builder->repeat->procedures.count; at++) {
        struct procedure procedure = builder->repeat->procedures.items[at];
        procedure.name = name_in_mean(builder, procedure.name);
        procedure.module = name_in_mean(builder, procedure.module);
        procedure.place = place_in_mean(builder, procedure.place);
        struct name_group candidate = {procedure.name, procedure.module, procedure.place, 0};
        uint32_t group =
            index_intern(&builder->name_group_index, &builder->name_groups, &candidate, seen);
        uint64_t key = map_key(group, builder->name_groups.items[group].seen++);
        if (map_get(&builder->procedures_by_order, key) == NO_ID) {
            map_put(&builder->procedures_by_order, key, (uint32_t)mean->procedures.count);
            array_push(&mean->procedures, procedure);
        }
        builder->procedures[at] = map_get(&builder->procedures_by_order, key);
    }
}

static uint32_t instruction_in_mean(const struct builder *builder, uint32_t at)
{
    struct instruction original = builder->repeat->instructions->all.items[at];
    struct code_file file = builder->repeat->instructions->files.items[original.file];
    file.module = name_in_mean(builder, file.module);
    file.path = name_in_mean(builder, file.path);
    file.debug_path = name_in_mean(builder, file.debug_path);
    file.why_no_path = name_in_mean(builder, file.why_no_path);
    return instructions_intern(
        builder->mean,
        (struct instruction){original.address, instructions_intern_file(builder->mean, file),
                             original.bin_size, .place = place_in_mean(builder, original.place)});
}

static void set_has_lines(struct builder *builder, uint32_t node)
{
    array_extend(&builder->has_lines, (size_t)node + 1);
    builder->has_lines.items[node] = true;
}

static bool has_lines(const struct builder *builder, uint32_t node)
{
    return node < builder->has_lines.count && builder->has_lines.items[node];
}

/* Adds the repetition's tree, and stores the merger's node for each scope in `nodes`. */
static void add_tree(struct builder *builder, uint32_t *nodes)
{
    const struct profile *repeat = builder->repeat;
    nodes[TOTAL_SLOT] = TOTAL_SLOT;
    for (uint32_t at = 1; at < repeat->tree.count; at++) {
        struct scope original = repeat->tree.items[at];
        /* Skip a line without values or children. It exists only for the trace, and the mean has no
         * trace. */
        if (repeat->times.is_separate_metric && original.kind == KIND_LINE &&
            original.end == at + 1 && !values_has(&repeat->values, at)) {
            nodes[at] = TOTAL_SLOT;
            continue;
        }
        uint32_t instruction = instructions_find_by_scope(repeat, at);
        nodes[at] = merger_intern_child(
            &builder->merger,
            instruction != NO_ID
                ? instructions_make_scope(builder->mean, instruction_in_mean(builder, instruction),
                                          nodes[original.parent])
                : (struct scope){nodes[original.parent], original.kind,
                                 builder->procedures[original.procedure],
                                 name_in_mean(builder, original.name),
                                 .place = place_in_mean(builder, original.place)});
        if (kind_is_frame(original.kind) && tree_frame_has_lines(repeat, at))
            set_has_lines(builder, nodes[at]);
    }
}

/* Adds a line without a number to each frame that has lines only in other repetitions, since a
 * frame's lines must hold all its exclusive cost. */
static void add_unnumbered_scopes(struct builder *builder, struct slot_map map)
{
    const struct profile *repeat = builder->repeat;
    for (uint32_t at = 1; at < repeat->tree.count; at++) {
        if (!has_lines(builder, map.slots[at]) || tree_frame_has_lines(repeat, at))
            continue;
        uint32_t procedure = builder->merger.nodes.items[map.slots[at]].procedure;
        map.unnumbered_lines[at] = merger_intern_child(
            &builder->merger,
            (struct scope){map.slots[at], KIND_FLAT_ONLY_LINE, procedure,
                           profile_intern(builder->mean, "<no line>"),
                           .place.file = builder->mean->procedures.items[procedure].place.file});
    }
}

/* Finds or adds the mean's context in which `caller` calls the procedure of the repetition's
 * `node`. `caller` is a node of the mean, or NO_ID for a root. */
static uint32_t context_node(struct builder *builder, uint32_t caller, uint32_t node)
{
    uint32_t procedure = builder->procedures[builder->repeat->graph.nodes.items[node].procedure];
    uint64_t key = map_key(caller, procedure);
    if (map_get(&builder->contexts, key) == NO_ID)
        map_put(&builder->contexts, key,
                graph_intern_node(builder->mean, procedure,
                                  (uint32_t)builder->contexts.pairs.count + 1));
    return map_get(&builder->contexts, key);
}

/* Each run numbers its contexts anew, so they are matched by the calls that lead to them. */
static void match_contexts_from(struct builder *builder, uint32_t root, uint32_t *nodes)
{
    const struct graph *graph = &builder->repeat->graph;
    id_list pending = {0};
    nodes[root] = context_node(builder, NO_ID, root);
    array_push(&pending, root);
    while (pending.count) {
        uint32_t caller = array_pop(&pending);
        struct ids arcs = buckets_get(&graph->arcs_out, caller);
        for (uint32_t at = 0; at < arcs.count; at++) {
            uint32_t callee = graph->arcs.items[arcs.at[at]].callee;
            if (nodes[callee] != NO_ID)
                continue;
            nodes[callee] = context_node(builder, nodes[caller], callee);
            array_push(&pending, callee);
        }
    }
    array_free(&pending);
}

/* Returns a new array that maps each node of the repetition to the mean's node, or to NO_ID for a
 * cycle. */
static uint32_t *match_nodes(struct builder *builder)
{
    const struct graph *graph = &builder->repeat->graph;
    uint32_t *nodes = allocate(graph->nodes.count, sizeof *nodes);
    for (uint32_t at = 0; at < graph->nodes.count; at++) {
        const struct node *node = &graph->nodes.items[at];
        nodes[at] = node->context || node->kind == KIND_CYCLE
                        ? NO_ID
                        : graph_intern_node(builder->mean, builder->procedures[node->procedure], 0);
    }
    /* The first pass starts from the roots, and the second from the contexts that no root
     * reaches. */
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t at = 0; at < graph->nodes.count; at++) {
            const struct node *node = &graph->nodes.items[at];
            if (node->context && nodes[at] == NO_ID &&
                (pass || values_has(&builder->repeat->values, node_root_slot(node))))
                match_contexts_from(builder, at, nodes);
        }
    return nodes;
}

static void add_nodes(struct builder *builder, const uint32_t *nodes, uint32_t *slots)
{
    const struct graph *graph = &builder->repeat->graph;
    for (uint32_t at = 0; at < graph->nodes.count; at++) {
        const struct node *original = &graph->nodes.items[at];
        if (nodes[at] == NO_ID)
            continue;
        struct node *copy = &builder->mean->graph.nodes.items[nodes[at]];
        copy->kind = original->kind;
        copy->estimated |= original->estimated;
        copy->includes_hidden_cost |= original->includes_hidden_cost;
        slots[original->slot] = copy->slot;
        if (graph_is_outside_cycles(graph, at))
            slots[node_root_slot(original)] = node_root_slot(copy);
    }
}

static void add_graph(struct builder *builder, uint32_t *slots)
{
    struct profile *mean = builder->mean;
    const struct graph *graph = &builder->repeat->graph;
    uint32_t *nodes = match_nodes(builder);
    slots[TOTAL_SLOT] = TOTAL_SLOT;
    add_nodes(builder, nodes, slots);
    array_each (arc, &graph->arcs) {
        uint32_t at = graph_intern_arc(mean, nodes[arc->caller], nodes[arc->callee],
                                       place_in_mean(builder, arc->site));
        struct arc *copy = &mean->graph.arcs.items[at];
        /* The mean's arc is only as certain as its least certain repetition. */
        copy->cost = arc->cost > copy->cost ? arc->cost : copy->cost;
        slots[arc->slot] = copy->slot;
    }
    array_each (line, &graph->lines) {
        uint32_t at =
            graph_intern_line(mean, nodes[line->node], place_in_mean(builder, line->place));
        slots[line->slot] = mean->graph.lines.items[at].slot;
        set_has_lines(builder, nodes[line->node]);
    }
    array_each (instruction, &graph->instructions)
        slots[instruction->slot] = graph_instruction_slot(
            mean, nodes[instruction->node], instruction_in_mean(builder, instruction->instruction));
    mean->graph.arcs_have_exclusive = graph->arcs_have_exclusive;
    mean->graph.counts_self_calls = graph->counts_self_calls;
    mean->graph.has_estimated_instructions |= graph->has_estimated_instructions;
    free(nodes);
}

/* Does for a graph's nodes what add_unnumbered_scopes does for a tree's frames. */
static void add_unnumbered_graph_lines(struct builder *builder, struct slot_map map)
{
    struct profile *mean = builder->mean;
    const struct graph *graph = &builder->repeat->graph;
    struct map nodes_with_lines = {0}; /* the mean's nodes that have lines, by slot */
    for (uint32_t node = 0; node < mean->graph.nodes.count; node++)
        if (has_lines(builder, node))
            map_put(&nodes_with_lines, mean->graph.nodes.items[node].slot, node);
    struct buckets lines = buckets_by(&graph->lines, node, graph->nodes.count);
    for (uint32_t at = 0; at < graph->nodes.count; at++) {
        uint32_t slot = graph->nodes.items[at].slot;
        uint32_t node = map_get(&nodes_with_lines, map.slots[slot]);
        if (node == NO_ID || buckets_get(&lines, at).count)
            continue;
        uint32_t line = graph_intern_line(mean, node, (struct place){0});
        map.unnumbered_lines[slot] = mean->graph.lines.items[line].slot;
    }
    buckets_free(&lines);
    map_free(&nodes_with_lines);
}

/* This holds for a graph too, whose tree is only the total. */
static size_t count_slots(const struct profile *profile)
{
    return profile->tree.count + profile->graph.slot_count;
}

/* Stores the merged tree in the mean, and turns the merger's nodes in `maps` into its scopes. */
static void commit_tree(struct builder *builder, const profile_list *repeats, struct slot_map *maps)
{
    uint32_t *scopes = merger_commit_tree_only(&builder->merger);
    for (size_t at = 0; at < repeats->count; at++)
        for (size_t slot = 0; slot < count_slots(repeats->items[at]); slot++) {
            maps[at].slots[slot] = scopes[maps[at].slots[slot]];
            maps[at].unnumbered_lines[slot] = scopes[maps[at].unnumbered_lines[slot]];
        }
    free(scopes);
}

struct slot_map *mean_shape_build(struct profile *mean, const profile_list *repeats)
{
    bool is_tree = mean->shape == SHAPE_TREE;
    struct builder builder = {mean, .merger.profile = mean};
    struct slot_map *maps = allocate(repeats->count, sizeof *maps);
    for (size_t at = 0; at < repeats->count; at++) {
        builder.repeat = repeats->items[at];
        size_t slots = count_slots(builder.repeat);
        maps[at] =
            (struct slot_map){allocate(slots, sizeof(uint32_t)), allocate(slots, sizeof(uint32_t))};
        memset(maps[at].slots, 0xff, slots * sizeof(uint32_t)); /* NO_ID */
        builder.procedures = allocate(builder.repeat->procedures.count, sizeof(uint32_t));
        match_procedures(&builder);
        (is_tree ? add_tree : add_graph)(&builder, maps[at].slots);
        free(builder.procedures);
    }
    for (size_t at = 0; at < repeats->count; at++) {
        builder.repeat = repeats->items[at];
        (is_tree ? add_unnumbered_scopes : add_unnumbered_graph_lines)(&builder, maps[at]);
    }
    if (is_tree)
        commit_tree(&builder, repeats, maps);

    array_free(&builder.name_groups);
    index_free(&builder.name_group_index);
    map_free(&builder.procedures_by_order);
    merger_free(&builder.merger);
    map_free(&builder.contexts);
    array_free(&builder.has_lines);
    return maps;
}

void slot_maps_free(struct slot_map *maps, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        free(maps[at].slots);
        free(maps[at].unnumbered_lines);
    }
    free(maps);
}
