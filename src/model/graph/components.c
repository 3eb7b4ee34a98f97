#include "model/graph/components.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/memory.h"

#include <stdlib.h>

struct step {
    uint32_t node, next_arc, low_link;
};

/* Tarjan's algorithm. */
struct search {
    const struct graph *graph;
    struct components found;
    uint32_t order_count, component_count, visit_count;
    uint32_t *number;   /* by node: its position in the order of visits, from 1; 0 if unvisited */
    id_list unassigned; /* the stack of visited nodes that have no component yet */
    ARRAY(struct step) path;
};

static void enter(struct search *search, uint32_t node)
{
    search->number[node] = ++search->visit_count;
    search->found.component[node] = NO_ID;
    array_push(&search->unassigned, node);
    array_push(&search->path, (struct step){node, 0, search->visit_count});
}

static void update_low_link(struct search *search, uint32_t number)
{
    if (search->path.count && number < array_last(&search->path).low_link)
        array_last(&search->path).low_link = number;
}

static void leave(struct search *search)
{
    struct step step = array_pop(&search->path);
    if (step.low_link < search->number[step.node]) {
        update_low_link(search, step.low_link);
        return;
    }
    for (uint32_t member = NO_ID; member != step.node;) {
        member = array_pop(&search->unassigned);
        search->found.component[member] = search->component_count;
        search->found.order[search->order_count++] = member;
    }
    search->component_count++;
}

static void search_from(struct search *search, uint32_t start)
{
    enter(search, start);
    while (search->path.count) {
        struct step *step = &array_last(&search->path);
        struct ids arcs = buckets_get(&search->graph->arcs_out, step->node);
        if (step->next_arc == arcs.count) {
            leave(search);
            continue;
        }
        uint32_t callee = search->graph->arcs.items[arcs.at[step->next_arc++]].callee;
        if (!search->number[callee])
            enter(search, callee);
        else if (search->found.component[callee] == NO_ID)
            update_low_link(search, search->number[callee]);
    }
}

/* Whether most arcs lead to a node that is later in the array. */
static bool callees_come_later(const struct graph *graph)
{
    size_t later = 0;
    array_each (arc, &graph->arcs)
        later += arc->callee > arc->caller;
    return later > graph->arcs.count / 2;
}

struct components components_find(const struct graph *graph)
{
    size_t count = graph->nodes.count;
    struct search search = {
        .graph = graph,
        .found = {allocate(count, sizeof(uint32_t)), allocate(count, sizeof(uint32_t))},
        .number = allocate(count, sizeof(uint32_t)),
    };
    /* Start from the end of the node array that has most of the callees. The resulting order then
     * follows the order in memory, which saves cache misses in later passes. */
    bool backwards = callees_come_later(graph);
    for (uint32_t position = 0; position < count; position++) {
        uint32_t node = backwards ? (uint32_t)count - 1 - position : position;
        if (!search.number[node])
            search_from(&search, node);
    }
    free(search.number);
    array_free(&search.unassigned);
    array_free(&search.path);
    return search.found;
}

void components_free(struct components *components)
{
    free(components->order);
    free(components->component);
}
