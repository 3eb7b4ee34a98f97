#include "model/graph/graph.h"

#include "base/index.h"
#include "model/profile.h"
#include "model/values.h"

#include <string.h>

enum { SLOTS_PER_NODE = 2 }; /* its own slot, and its root slot */

/* Returns the first of `count` new slots. Past the limit the profile will be refused, so it does
 * not matter which valid slot is returned. */
static uint32_t allocate_slots(struct profile *profile, uint32_t count)
{
    struct graph *graph = &profile->graph;
    if (!profile_has_room(profile, graph->slot_count))
        return TOTAL_SLOT + 1;
    graph->slot_count += count;
    return TOTAL_SLOT + 1 + graph->slot_count - count;
}

uint32_t graph_intern_node(struct profile *profile, uint32_t procedure, uint32_t context)
{
    struct graph *graph = &profile->graph;
    uint32_t next = (uint32_t)graph->nodes.count;
    struct node node = {procedure, context, .component = next, .kind = KIND_PROCEDURE};
    uint32_t at = index_intern(&graph->node_index, &graph->nodes, &node, slot);
    if (at == next)
        graph->nodes.items[at].slot = allocate_slots(profile, SLOTS_PER_NODE);
    return at;
}

uint32_t graph_intern_arc(struct profile *profile, uint32_t caller, uint32_t callee,
                          struct place site)
{
    struct graph *graph = &profile->graph;
    struct arc arc = {caller, callee, site, .cost = ARC_MEASURED};
    uint32_t at = index_intern(&graph->arc_index, &graph->arcs, &arc, slot);
    if (!graph->arcs.items[at].slot)
        graph->arcs.items[at].slot = allocate_slots(profile, 1);
    return at;
}

uint32_t graph_append_arc(struct profile *profile, uint32_t caller, uint32_t callee)
{
    struct graph *graph = &profile->graph;
    array_push(&graph->arcs, (struct arc){caller, callee, .slot = allocate_slots(profile, 1)});
    return (uint32_t)graph->arcs.count - 1;
}

uint32_t graph_intern_line(struct profile *profile, uint32_t node, struct place place)
{
    struct graph *graph = &profile->graph;
    struct node_line line = {node, place, 0};
    uint32_t at = index_intern(&graph->line_index, &graph->lines, &line, slot);
    if (!graph->lines.items[at].slot)
        graph->lines.items[at].slot = allocate_slots(profile, 1);
    return at;
}

void graph_append_line(struct profile *profile, uint32_t node, struct place place)
{
    array_push(&profile->graph.lines, (struct node_line){node, place, allocate_slots(profile, 1)});
}

void graph_index_lines(struct graph *graph, uint32_t first, uint32_t count)
{
    for (uint32_t at = first; at < first + count; at++)
        index_insert(&graph->line_index,
                     hash_bytes(&graph->lines.items[at], offsetof(struct node_line, slot)), at);
}

uint32_t graph_instruction_slot(struct profile *profile, uint32_t node, uint32_t instruction)
{
    struct graph *graph = &profile->graph;
    struct node_instruction key = {node, instruction, 0};
    uint32_t at = index_intern(&graph->instruction_index, &graph->instructions, &key, slot);
    if (!graph->instructions.items[at].slot)
        graph->instructions.items[at].slot = allocate_slots(profile, 1);
    return graph->instructions.items[at].slot;
}

uint32_t graph_append_node(struct profile *profile, struct procedure procedure)
{
    struct graph *graph = &profile->graph;
    struct node node = {.procedure = (uint32_t)profile->procedures.count,
                        .slot = allocate_slots(profile, SLOTS_PER_NODE),
                        .component = (uint32_t)graph->nodes.count,
                        .kind = KIND_PROCEDURE};
    array_push(&profile->procedures, procedure);
    array_push(&graph->nodes, node);
    return (uint32_t)graph->nodes.count - 1;
}

void graph_reserve(struct profile *profile, size_t nodes, size_t arcs)
{
    size_t with_cycles = nodes + nodes / 8 + 1; /* leaves room for the nodes of cycles */
    size_t slots = SLOTS_PER_NODE * with_cycles + arcs;
    array_reserve(&profile->procedures, with_cycles);
    array_reserve(&profile->graph.nodes, with_cycles);
    array_reserve(&profile->graph.arcs, arcs);
    array_reserve(&profile->values.ranges, slots);
    array_extend(&profile->values.ranges, SLOTS_PER_NODE * nodes + arcs);
    array_reserve(&profile->values.cells, slots * column_count(1));
    index_reserve(&profile->names->index, nodes);
}

static void free_adjacency(struct graph *graph)
{
    buckets_free(&graph->arcs_out);
    buckets_free(&graph->arcs_in);
    buckets_free(&graph->members);
}

void graph_build_adjacency(struct graph *graph)
{
    free_adjacency(graph);
    graph->arcs_out = buckets_by(&graph->arcs, caller, graph->nodes.count);
    graph->arcs_in = buckets_by(&graph->arcs, callee, graph->nodes.count);
    graph->members = buckets_by(&graph->nodes, component, graph->nodes.count);
}

void graph_free(struct graph *graph)
{
    free_adjacency(graph);
    array_free(&graph->nodes);
    array_free(&graph->arcs);
    array_free(&graph->lines);
    array_free(&graph->instructions);
    map_free(&graph->cycle_names);
    index_free(&graph->instruction_index);
    index_free(&graph->node_index);
    index_free(&graph->arc_index);
    index_free(&graph->line_index);
}
