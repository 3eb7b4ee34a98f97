#include "model/graph/subgraph.h"

#include "base/memory.h"
#include "model/graph/graph.h"
#include "model/graph/solve_values.h"
#include "model/values.h"

#include <stdlib.h>

struct subgraph_maker subgraph_maker_new(const struct graph *graph, const id_list *components)
{
    struct subgraph_maker maker = {graph, components,
                                   allocate(graph->slot_count + 1, sizeof(struct slot_owner)),
                                   allocate(graph->nodes.count, sizeof(uint32_t)),
                                   allocate(graph->nodes.count, sizeof(uint32_t))};
    for (uint32_t id = 0; id < graph->nodes.count; id++) {
        const struct node *node = &graph->nodes.items[id];
        maker.owners[node->slot] = (struct slot_owner){OWNED_BY_NODE, id};
        maker.owners[node_root_slot(node)] = (struct slot_owner){OWNED_BY_NODE, id};
    }
    for (uint32_t id = 0; id < graph->arcs.count; id++)
        maker.owners[graph->arcs.items[id].slot] = (struct slot_owner){OWNED_BY_ARC, id};
    for (uint32_t position = 0; position < components->count; position++)
        maker.positions[components->items[position]] = position;
    return maker;
}

void subgraph_maker_free(struct subgraph_maker *maker)
{
    free(maker->owners);
    free(maker->positions);
    free(maker->copies_plus_one);
}

/* Adds a slot to the subgraph that stands for this slot of the full graph. No values are copied. */
static uint32_t copy_slot(struct subgraph *subgraph, uint32_t slot)
{
    array_push(&subgraph->original_slots, slot);
    return (uint32_t)subgraph->original_slots.count - 1;
}

/* Returns the node's number in the subgraph, and copies it there on first use. If the node is in a
 * cycle, the cycle's node must have been copied first. */
static uint32_t copy_node(struct subgraph_maker *maker, struct subgraph *subgraph, uint32_t id)
{
    if (!maker->copies_plus_one[id]) {
        const struct node *node = &maker->full_graph->nodes.items[id];
        array_push(&subgraph->original_nodes, id);
        maker->copies_plus_one[id] = (uint32_t)subgraph->original_nodes.count;
        struct node copy = {.slot = copy_slot(subgraph, node->slot),
                            .component = maker->copies_plus_one[node->component] - 1,
                            .kind = node->kind};
        copy_slot(subgraph, node_root_slot(node));
        array_push(&subgraph->graph.nodes, copy);
    }
    return maker->copies_plus_one[id] - 1;
}

static uint32_t copy_with_cycle(struct subgraph_maker *maker, struct subgraph *subgraph,
                                uint32_t id)
{
    copy_node(maker, subgraph, maker->full_graph->nodes.items[id].component);
    return copy_node(maker, subgraph, id);
}

/* Copies the node or arc that owns a slot, and returns the subgraph's number for that slot. */
static uint32_t copy_owner(struct subgraph_maker *maker, struct subgraph *subgraph, uint32_t slot)
{
    struct slot_owner owner = maker->owners[slot];
    if (owner.kind == OWNED_BY_OTHER)
        return slot == TOTAL_SLOT ? TOTAL_SLOT : copy_slot(subgraph, slot);
    if (owner.kind == OWNED_BY_NODE) {
        uint32_t at = copy_with_cycle(maker, subgraph, owner.id);
        const struct node *copy = &subgraph->graph.nodes.items[at];
        return slot == subgraph->original_slots.items[copy->slot] ? copy->slot
                                                                  : node_root_slot(copy);
    }
    struct arc arc = maker->full_graph->arcs.items[owner.id];
    arc.caller = copy_with_cycle(maker, subgraph, arc.caller);
    arc.callee = copy_with_cycle(maker, subgraph, arc.callee);
    arc.slot = copy_slot(subgraph, slot);
    array_push(&subgraph->graph.arcs, arc);
    return arc.slot;
}

static struct subgraph subgraph_from_cells(struct subgraph_maker *maker,
                                           const thread_cell_list *cells)
{
    struct subgraph subgraph = {0};
    struct cell_sums sums = {0};
    copy_slot(&subgraph, TOTAL_SLOT);
    array_each (cell, cells) {
        cell_sums_add(&sums, cell->column, cell->value);
        if (cell == &array_last(cells) || cell[1].slot != cell->slot)
            cell_sums_put(&sums, &subgraph.values, copy_owner(maker, &subgraph, cell->slot));
    }
    cell_sums_free(&sums);
    graph_build_adjacency(&subgraph.graph);
    return subgraph;
}

void subgraph_free(struct subgraph_maker *maker, struct subgraph *subgraph)
{
    array_each (node, &subgraph->original_nodes)
        maker->copies_plus_one[*node] = 0;
    graph_free(&subgraph->graph);
    values_free(&subgraph->values);
    array_free(&subgraph->original_slots);
    array_free(&subgraph->original_nodes);
}

/* Lists the subgraph's components in the order that they have in the whole graph. */
static id_list list_components(const struct subgraph_maker *maker, const struct subgraph *subgraph)
{
    id_list components = {0};
    array_each (node, &subgraph->original_nodes)
        if (!graph_in_cycle(maker->full_graph, *node))
            array_push(&components, maker->positions[*node]);
    array_sort(&components, ids_ascending);
    array_each (position, &components)
        *position = maker->copies_plus_one[maker->components->items[*position]] - 1;
    return components;
}

struct subgraph subgraph_solve(struct subgraph_maker *maker, const struct profile *profile,
                               const thread_cell_list *cells, enum arc_costs costs)
{
    struct subgraph subgraph = subgraph_from_cells(maker, cells);
    id_list components = list_components(maker, &subgraph);
    struct error unused_error = {0};
    solve_values(profile, &subgraph.graph, &components, costs, &subgraph.values,
                 &(struct progress_meter){.error = &unused_error});
    array_free(&components);
    return subgraph;
}
