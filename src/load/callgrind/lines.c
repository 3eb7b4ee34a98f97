#include "load/callgrind/lines.h"

#include "model/graph/graph.h"

#include <stdlib.h>
#include <string.h>

static void turn_to(struct callgrind_lines *lines, struct graph *graph, uint32_t node)
{
    array_extend(&lines->listings, (size_t)node + 1);
    struct first_listing *listing = &lines->listings.items[node];
    lines->node = node;
    index_clear(&lines->recent);
    if (!listing->count)
        listing->first = (uint32_t)graph->lines.count;
    else if (!listing->is_indexed)
        graph_index_lines(graph, listing->first, listing->count);
    listing->is_indexed = listing->count > 0;
}

uint32_t callgrind_line_slot(struct callgrind_lines *lines, struct profile *profile, uint32_t node,
                             struct place place)
{
    struct graph *graph = &profile->graph;
    if (node != lines->node || !lines->listings.count)
        turn_to(lines, graph, node);
    struct first_listing *listing = &lines->listings.items[node];
    struct node_line key = {node, place, 0};
    if (listing->is_indexed) {
        /* Another rank's file mostly lists the same lines in the same order. */
        uint32_t next = lines->last + 1;
        bool is_next = next < graph->lines.count && memcmp(&graph->lines.items[next], &key,
                                                           offsetof(struct node_line, slot)) == 0;
        lines->last = is_next ? next : graph_line(profile, node, place);
        return graph->lines.items[lines->last].slot;
    }
    uint32_t at =
        index_lookup(&lines->recent, listing->count ? graph->lines.items + listing->first : NULL,
                     sizeof key, &key, offsetof(struct node_line, slot), listing->count);
    if (at == listing->count) {
        graph_append_line(profile, node, place);
        listing->count++;
    }
    return graph->lines.items[listing->first + at].slot;
}

void callgrind_lines_free(struct callgrind_lines *lines)
{
    array_free(&lines->listings);
    index_free(&lines->recent);
}
