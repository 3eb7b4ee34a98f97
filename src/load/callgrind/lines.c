#include "load/callgrind/lines.h"

#include "base/array.h"
#include "model/graph/graph.h"

enum { MAX_LINEAR_SEARCH = 100 };

static void index_listing(struct graph *graph, struct first_listing *listing)
{
    if (!listing->is_indexed)
        graph_index_lines(graph, listing->first, listing->count);
    listing->is_indexed = true;
}

static void switch_to_node(struct callgrind_lines *lines, struct graph *graph, uint32_t node)
{
    array_extend(&lines->listings, (size_t)node + 1);
    struct first_listing *listing = &lines->listings.items[node];
    lines->node = node;
    lines->max_line = 0;
    if (listing->count)
        index_listing(graph, listing);
    else
        listing->first = (uint32_t)graph->lines.count;
}

static bool is_at(const struct node_line *line, struct place place)
{
    return line->place.line == place.line && line->place.file == place.file;
}

uint32_t callgrind_line_slot(struct callgrind_lines *lines, struct profile *profile, uint32_t node,
                             struct place place)
{
    struct graph *graph = &profile->graph;
    if (node != lines->node || !lines->listings.count)
        switch_to_node(lines, graph, node);
    struct first_listing *listing = &lines->listings.items[node];
    if (listing->count == MAX_LINEAR_SEARCH)
        index_listing(graph, listing);
    if (listing->is_indexed) {
        uint32_t line = graph_intern_line(profile, node, place);
        return graph->lines.items[line].slot;
    }
    /* A line number above all earlier ones is new, so it needs no search. */
    for (uint32_t at = place.line > lines->max_line ? 0 : listing->count; at--;)
        if (is_at(&graph->lines.items[listing->first + at], place))
            return graph->lines.items[listing->first + at].slot;
    lines->max_line = place.line > lines->max_line ? place.line : lines->max_line;
    listing->count++;
    graph_append_line(profile, node, place);
    return array_last(&graph->lines).slot;
}

void callgrind_lines_free(struct callgrind_lines *lines)
{
    array_free(&lines->listings);
}
