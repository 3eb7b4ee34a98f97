#include "load/callgrind/lines.h"

#include "base/array.h"
#include "model/graph/graph.h"

enum { MOST_SEARCHED = 100 };

static void index_listing(struct graph *graph, struct first_listing *listing)
{
    if (!listing->is_indexed)
        graph_index_lines(graph, listing->first, listing->count);
    listing->is_indexed = true;
}

static void turn_to(struct callgrind_lines *lines, struct graph *graph, uint32_t node)
{
    array_extend(&lines->listings, (size_t)node + 1);
    struct first_listing *listing = &lines->listings.items[node];
    lines->node = node;
    lines->highest = 0;
    if (listing->count)
        index_listing(graph, listing);
    else
        listing->first = (uint32_t)graph->lines.count;
}

static bool is_line(const struct node_line *line, uint32_t node, struct place place)
{
    return line->place.line == place.line && line->place.file == place.file && line->node == node;
}

static uint32_t find_indexed(struct callgrind_lines *lines, struct profile *profile,
                             struct place place)
{
    /* Another rank's file mostly lists the same lines in the same order. */
    const struct graph *graph = &profile->graph;
    if (++lines->last >= graph->lines.count ||
        !is_line(&graph->lines.items[lines->last], lines->node, place))
        lines->last = graph_line(profile, lines->node, place);
    return graph->lines.items[lines->last].slot;
}

uint32_t callgrind_line_slot(struct callgrind_lines *lines, struct profile *profile, uint32_t node,
                             struct place place)
{
    struct graph *graph = &profile->graph;
    if (node != lines->node || !lines->listings.count)
        turn_to(lines, graph, node);
    struct first_listing *listing = &lines->listings.items[node];
    if (listing->count == MOST_SEARCHED)
        index_listing(graph, listing);
    if (listing->is_indexed)
        return find_indexed(lines, profile, place);
    for (uint32_t at = place.line > lines->highest ? 0 : listing->count; at--;)
        if (is_line(&graph->lines.items[listing->first + at], node, place))
            return graph->lines.items[listing->first + at].slot;
    lines->highest = place.line > lines->highest ? place.line : lines->highest;
    listing->count++;
    graph_append_line(profile, node, place);
    return array_last(&graph->lines).slot;
}

void callgrind_lines_free(struct callgrind_lines *lines)
{
    array_free(&lines->listings);
}
