#include "model/threads/excerpt.h"

#include "base/memory.h"
#include "model/graph/graph.h"
#include "model/graph/solve_values.h"
#include "model/values.h"

#include <stdlib.h>

struct splitter splitter_for(const struct graph *whole, const id_list *components)
{
    struct splitter splitter = {whole, components,
                                allocate(whole->slot_count + 1, sizeof(struct owner)),
                                allocate(whole->nodes.count, sizeof(uint32_t)),
                                allocate(whole->nodes.count, sizeof(uint32_t))};
    for (uint32_t id = 0; id < whole->nodes.count; id++) {
        const struct node *node = &whole->nodes.items[id];
        splitter.owners[node->slot] = (struct owner){OWNED_BY_NODE, id};
        splitter.owners[node_top_slot(node)] = (struct owner){OWNED_BY_NODE, id};
    }
    for (uint32_t id = 0; id < whole->arcs.count; id++)
        splitter.owners[whole->arcs.items[id].slot] = (struct owner){OWNED_BY_ARC, id};
    for (uint32_t turn = 0; turn < components->count; turn++)
        splitter.turns[components->items[turn]] = turn;
    return splitter;
}

void splitter_free(struct splitter *splitter)
{
    free(splitter->owners);
    free(splitter->turns);
    free(splitter->copies_plus_one);
}

static uint32_t copy_slot(struct excerpt *excerpt, uint32_t slot)
{
    array_push(&excerpt->whole_slots, slot);
    return (uint32_t)excerpt->whole_slots.count - 1;
}

/* A member's cycle must be there already. */
static uint32_t copy_node(struct splitter *splitter, struct excerpt *excerpt, uint32_t id)
{
    if (!splitter->copies_plus_one[id]) {
        const struct node *node = &splitter->whole->nodes.items[id];
        array_push(&excerpt->whole_nodes, id);
        splitter->copies_plus_one[id] = (uint32_t)excerpt->whole_nodes.count;
        struct node copy = {.slot = copy_slot(excerpt, node->slot),
                            .component = splitter->copies_plus_one[node->component] - 1,
                            .kind = node->kind};
        copy_slot(excerpt, node_top_slot(node));
        array_push(&excerpt->graph.nodes, copy);
    }
    return splitter->copies_plus_one[id] - 1;
}

static uint32_t copy_with_cycle(struct splitter *splitter, struct excerpt *excerpt, uint32_t id)
{
    copy_node(splitter, excerpt, splitter->whole->nodes.items[id].component);
    return copy_node(splitter, excerpt, id);
}

/* Returns the excerpt's own slot for one of the whole graph. */
static uint32_t copy_owner(struct splitter *splitter, struct excerpt *excerpt, uint32_t slot)
{
    struct owner owner = splitter->owners[slot];
    if (owner.kind == OWNED_BY_OTHER)
        return slot == TOTAL_SLOT ? TOTAL_SLOT : copy_slot(excerpt, slot);
    if (owner.kind == OWNED_BY_NODE) {
        uint32_t at = copy_with_cycle(splitter, excerpt, owner.id);
        const struct node *copy = &excerpt->graph.nodes.items[at];
        return slot == excerpt->whole_slots.items[copy->slot] ? copy->slot : node_top_slot(copy);
    }
    struct arc arc = splitter->whole->arcs.items[owner.id];
    arc.caller = copy_with_cycle(splitter, excerpt, arc.caller);
    arc.callee = copy_with_cycle(splitter, excerpt, arc.callee);
    arc.slot = copy_slot(excerpt, slot);
    array_push(&excerpt->graph.arcs, arc);
    return arc.slot;
}

static struct excerpt excerpt_for(struct splitter *splitter, const loose_cell_list *cells)
{
    struct excerpt excerpt = {0};
    struct cell_sums sums = {0};
    copy_slot(&excerpt, TOTAL_SLOT);
    array_each (each, cells) {
        cell_sums_add(&sums, each->column, each->value);
        if (each == &array_last(cells) || each[1].slot != each->slot)
            cell_sums_put(&sums, &excerpt.values, copy_owner(splitter, &excerpt, each->slot));
    }
    cell_sums_free(&sums);
    graph_link(&excerpt.graph);
    return excerpt;
}

void excerpt_free(struct splitter *splitter, struct excerpt *excerpt)
{
    array_each (node, &excerpt->whole_nodes)
        splitter->copies_plus_one[*node] = 0;
    graph_free(&excerpt->graph);
    values_free(&excerpt->values);
    array_free(&excerpt->whole_slots);
    array_free(&excerpt->whole_nodes);
}

/* In the order of the whole graph's. */
static id_list components_of(const struct splitter *splitter, const struct excerpt *excerpt)
{
    id_list components = {0};
    array_each (node, &excerpt->whole_nodes)
        if (!graph_in_cycle(splitter->whole, *node))
            array_push(&components, splitter->turns[*node]);
    array_sort(&components, ids_ascending);
    array_each (turn, &components)
        *turn = splitter->copies_plus_one[splitter->components->items[*turn]] - 1;
    return components;
}

struct excerpt excerpt_solve(struct splitter *splitter, const struct profile *profile,
                             const loose_cell_list *cells, enum arc_costs costs)
{
    struct excerpt excerpt = excerpt_for(splitter, cells);
    id_list components = components_of(splitter, &excerpt);
    struct error none = {0};
    solve_values(profile, &excerpt.graph, &components, costs, &excerpt.values,
                 &(struct progress_meter){.error = &none});
    array_free(&components);
    return excerpt;
}
