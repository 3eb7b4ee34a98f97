#include "study/shapes/graph_parts.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/index.h"
#include "match/matcher.h"
#include "model/graph/graph.h"
#include "model/profile.h"
#include "model/values.h"
#include "study/run.h"
#include "study/shapes/graph_classes.h"
#include "study/shapes/graph_matches.h"
#include "study/shapes/graph_measure.h"
#include "study/shapes/grouper.h"
#include "study/shapes/part.h"

static const struct graph *graph_of(const struct run *run)
{
    return &run->profile->graph;
}

static void add_node(struct grouper *grouper, enum row_type type, uint32_t node, struct place site,
                     uint32_t member, enum member_kind kind)
{
    const struct node *item = &graph_of(grouper->run)->nodes.items[node];
    struct part prototype = {.type = type,
                             .kind = item->kind,
                             .procedure = item->procedure,
                             .place = site,
                             .node = node};
    group(grouper, node, &prototype, member, kind);
}

static void add_whole_node(struct grouper *grouper, enum row_type type, uint32_t node,
                           enum member_kind kind)
{
    add_node(grouper, type, node, (struct place){0}, node, kind);
}

static bool is_root(const struct run *run, uint32_t node)
{
    const struct graph *graph = graph_of(run);
    return !graph_in_cycle(graph, node) &&
           values_has(run->values, node_root_slot(&graph->nodes.items[node]));
}

/* A spare slot, which hiding adds for single threads, has a row only if the selected threads have
 * values in it. */
static bool has_row(const struct run *run, uint32_t slot)
{
    return !graph_slot_is_spare(graph_of(run), slot) || values_has(run->values, slot);
}

/* Adds the node's lines, and its calls to the lines that make them. Only lines in `file` count,
 * unless that is NO_ID. At the top of the view of all files, a node without lines gets one row for
 * its own cost. */
static void add_lines(struct grouper *grouper, uint32_t node, name_id file)
{
    struct ids lines = run_lines(grouper->run, node);
    const struct graph *graph = graph_of(grouper->run);
    uint32_t procedure = graph->nodes.items[node].procedure;
    for (uint32_t i = 0; i < lines.count; i++) {
        const struct node_line *line = &graph->lines.items[lines.at[i]];
        if ((file == NO_ID || line->place.file == file) && has_row(grouper->run, line->slot))
            group_by_line(grouper, procedure, line->place, lines.at[i], MEMBER_LINE);
    }
    struct ids arcs = buckets_get(&graph->arcs_out, node);
    for (uint32_t i = 0; i < arcs.count; i++) {
        const struct arc *arc = &graph->arcs.items[arcs.at[i]];
        if (arc->site.line && arc->callee != node && (file == NO_ID || arc->site.file == file) &&
            has_row(grouper->run, arc->slot))
            group_by_line(grouper, procedure, arc->site, arcs.at[i], MEMBER_ARC);
    }
    if (!lines.count && file == NO_ID && !grouper->parent &&
        run_has_own_cost(grouper->run, graph->nodes.items[node].slot))
        group_by_line(grouper, procedure, (struct place){0}, node, MEMBER_NODE);
}

static void add_to_flat(struct grouper *grouper, enum grouping grouping, uint32_t node,
                        name_id file)
{
    const struct profile *profile = grouper->run->profile;
    const struct node *item = &profile->graph.nodes.items[node];
    const struct procedure *procedure = &profile->procedures.items[item->procedure];
    if (grouping == BY_PROCEDURE)
        add_whole_node(grouper, item->kind == KIND_CYCLE ? ROW_GROUP : ROW_FLAT, node, MEMBER_NODE);
    else if (grouping == BY_LINE)
        add_lines(grouper, node, file);
    else if (item->kind != KIND_CYCLE)
        group_by_container(grouper, grouping,
                           grouping == BY_FILE ? procedure->place.file : procedure->module, node);
}

static void list_top(struct run *run, const struct layout *layout, struct part_list *list)
{
    name_id file =
        layout->only_file ? profile_intern_printf(run->loaded, "%s", layout->only_file) : NO_ID;
    struct grouper grouper = grouper_for(run, NULL, list);
    for (uint32_t node = 0; node < graph_of(run)->nodes.count; node++) {
        const struct node *item = &graph_of(run)->nodes.items[node];
        if (layout->kind == VIEW_TREE) {
            if (is_root(run, node))
                add_whole_node(&grouper, ROW_CONTEXT, node, MEMBER_ROOT_SLOT);
        } else if (item->context || item->is_junction || !has_row(run, item->slot)) {
            continue;
        } else if (layout->kind == VIEW_FLAT) {
            add_to_flat(&grouper, layout->grouping, node, file);
        } else if (item->kind != KIND_CYCLE) {
            add_whole_node(&grouper, layout->kind == VIEW_CALLERS ? ROW_CALLER : ROW_CALLEE, node,
                           MEMBER_NODE);
        }
    }
    grouper_finish(&grouper);
}

/* Whether following the arc would loop forever. The tree of a solved graph skips the arcs inside a
 * cycle. In other graphs, an arc is skipped if it is already on the path. */
static bool would_loop(const struct graph *graph, const struct part *part, const struct arc *arc)
{
    if (graph->solved)
        return graph_arc_is_recursive(graph, arc);
    for (; part->parent; part = part->parent)
        if (part->node == arc->callee && part->parent->node == arc->caller)
            return true;
    return false;
}

/* A caller or callee that already occurs among its ancestor rows is shown, but cannot be opened. */
static bool is_repeated(const struct graph *graph, const struct part *part)
{
    const struct node *nodes = graph->nodes.items;
    for (const struct part *ancestor = part->parent; ancestor; ancestor = ancestor->parent) {
        if (ancestor->node == part->node)
            return true;
        /* A path cannot return to a component that it has left, so no repeat lies further up. */
        if (graph->solved && nodes[ancestor->node].component != nodes[part->node].component)
            break;
    }
    return false;
}

static struct ids arcs_to_follow(const struct graph *graph, const struct part *part)
{
    if (part->type != ROW_CONTEXT && is_repeated(graph, part))
        return (struct ids){0};
    return buckets_get(part->type == ROW_CALLER ? &graph->arcs_in : &graph->arcs_out, part->node);
}

static void add_neighbours(struct grouper *grouper, const struct part *part)
{
    const struct graph *graph = graph_of(grouper->run);
    struct ids arcs = arcs_to_follow(graph, part);
    for (uint32_t i = 0; i < arcs.count; i++) {
        const struct arc *arc = &graph->arcs.items[arcs.at[i]];
        if ((part->type == ROW_CONTEXT && would_loop(graph, part, arc)) ||
            !has_row(grouper->run, arc->slot))
            continue;
        uint32_t node = part->type == ROW_CALLER   ? arc->caller
                        : part->type == ROW_CALLEE ? arc->callee
                                                   : graph->nodes.items[arc->callee].component;
        add_node(grouper, part->type, node, arc->site, arcs.at[i], MEMBER_ARC);
    }
}

static struct ids grouped_nodes(const struct graph *graph, const struct part *part)
{
    if (part->kind == KIND_CYCLE)
        return buckets_get(&graph->members, part->node);
    return (struct ids){part->members, part->count};
}

static void list_children(struct run *run, const struct part *part, struct part_list *list)
{
    struct grouper grouper = grouper_for(run, part, list);
    if (part->kind == KIND_CYCLE || part->type == ROW_GROUP) {
        struct ids nodes = grouped_nodes(graph_of(run), part);
        bool is_flat = part->type == ROW_GROUP;
        for (uint32_t i = 0; i < nodes.count; i++)
            if (graph_of(run)->nodes.items[nodes.at[i]].kind != KIND_CYCLE)
                add_whole_node(&grouper, is_flat ? ROW_FLAT : ROW_CONTEXT, nodes.at[i],
                               is_flat ? MEMBER_NODE : MEMBER_ROOT_SLOT);
    } else if (part->type == ROW_FLAT) {
        add_lines(&grouper, part->node, NO_ID);
    } else if (part_follows_calls(part)) {
        add_neighbours(&grouper, part);
    }
    grouper_finish(&grouper);
}

static void list_sites(struct run *run, const struct part *part, struct part_list *list)
{
    struct grouper grouper = grouper_for(run, part->parent, list);
    struct part prototype = *part;
    for (uint32_t i = 0; i < part->count && part->member_kinds[i] == MEMBER_ARC; i++) {
        prototype.place = graph_of(run)->arcs.items[part->members[i]].site;
        group(&grouper, map_key(prototype.place.file, prototype.place.line), &prototype,
              part->members[i], MEMBER_ARC);
    }
    grouper_finish(&grouper);
}

static bool has_children(struct run *run, const struct part *part)
{
    const struct graph *graph = graph_of(run);
    if (part->kind == KIND_CYCLE || part->type == ROW_GROUP)
        return true;
    struct ids lines = part->type == ROW_FLAT ? run_lines(run, part->node) : (struct ids){0};
    for (uint32_t i = 0; i < lines.count; i++)
        if (has_row(run, graph->lines.items[lines.at[i]].slot))
            return true;
    struct ids arcs = part_follows_calls(part) ? arcs_to_follow(graph, part) : (struct ids){0};
    for (uint32_t i = 0; i < arcs.count; i++) {
        const struct arc *arc = &graph->arcs.items[arcs.at[i]];
        if ((part->type != ROW_CONTEXT || !would_loop(graph, part, arc)) && has_row(run, arc->slot))
            return true;
    }
    return false;
}

static bool leads_to_match(struct matcher *matcher, const struct part *part)
{
    const struct graph *graph = &matcher->profile->graph;
    if (part_follows_calls(part))
        return (arcs_to_follow(graph, part).count || part->kind == KIND_CYCLE) &&
               graph_reaches_match(matcher, part->node, part_direction(part));
    /* A cycle is not searched, since its members have flat rows of their own. */
    for (uint32_t i = 0; part->type == ROW_GROUP && part->kind != KIND_CYCLE && i < part->count;
         i++)
        if (matcher_procedure(matcher, graph->nodes.items[part->members[i]].procedure))
            return true;
    return false;
}

static size_t count_arcs(const struct profile *profile)
{
    return profile->graph.arcs.count;
}

static void list_places(const struct profile *profile, uint32_t procedure, placed_slots *places)
{
    array_each (line, &profile->graph.lines) {
        const struct node *node = &profile->graph.nodes.items[line->node];
        if (node->procedure == procedure && !node->context)
            array_push(places, (struct placed_slot){line->slot, KIND_LINE, line->place});
    }
}

static bool counts_calls(const struct profile *profile)
{
    return count_arcs(profile) > 0;
}

const struct shape_methods graph_methods = {
    .list_top = list_top,
    .list_children = list_children,
    .list_sites = list_sites,
    .has_children = has_children,
    .leads_to_match = leads_to_match,
    .cost_of_matches = graph_cost_of_matches,
    .measure = graph_measure,
    .reduce = graph_reduce,
    .list_charges = graph_list_charges,
    .list_places = list_places,
    .counts_calls = counts_calls,
    .count_elements = count_arcs,
    .element_name = "arcs",
    .is_unfolded = true,
};
