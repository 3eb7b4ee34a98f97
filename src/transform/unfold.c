/* Each exclusive cost moves up to the roots. At each node it is split among the incoming arcs, in
 * proportion to their costs:
 *
 *     main -> a -> dot, 30 s     dot's own 40 s become    main;a;dot 30 s
 *     main -> b -> dot, 10 s                              main;b;dot 10 s
 *
 * A graph can have exponentially many paths, so a tiny piece is not split further. It follows the
 * main path, which goes through the costliest callers. A cycle is one frame above its members. */
#include "transform/unfold.h"

#include "base/buckets.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "model/code.h"
#include "model/graph/graph.h"
#include "model/merger.h"
#include "model/tally.h"
#include "model/unit.h"
#include "model/values.h"

#include <math.h>
#include <stdlib.h>

/* A way by which cost enters a node: an arc from outside its cycle, or from the top if the node is
 * a root. A cycle's member is entered from the node that stands for the cycle. */
struct entrance {
    uint32_t node, caller; /* `caller` is NO_ID for a root */
    uint32_t slot;
    struct place site;
};

/* A share of a cost that is on its way up to a root. */
struct piece {
    double cost;
    struct entrance from; /* the entrance by which it moves up from `from.node` */
    size_t depth;         /* the length of the trail before that step */
};

struct unfolder {
    const struct profile *origin;
    const struct graph *graph;
    struct merger merger;
    ARRAY(struct entrance) entrances;
    struct buckets by_node, lines; /* the entrances and the source lines of each node */
    uint32_t *main_paths; /* by node: the merger's node for its main path; 0 until that is made */
    bool *is_on_trail;    /* by node */
    ARRAY(struct entrance) trail; /* the path that the current piece has climbed, innermost first */
    ARRAY(struct entrance) main_path_stack; /* scratch space for main_path */
    ARRAY(struct piece) pieces;

    /* What is being unfolded. */
    const struct values *values;
    uint32_t thread, column;
    double min_split_cost;
    size_t steps_left; /* the thread's budget of work; at 0, only call counts are still split */
};

static void list_entrances(struct unfolder *unfolder)
{
    const struct graph *graph = unfolder->graph;
    for (uint32_t at = 0; at < graph->nodes.count; at++) {
        const struct node *node = &graph->nodes.items[at];
        array_push(&unfolder->entrances,
                   graph_in_cycle(graph, at)
                       ? (struct entrance){at, node->component, .slot = node->slot}
                       : (struct entrance){at, NO_ID, .slot = node_root_slot(node)});
    }
    array_each (arc, &graph->arcs) {
        uint32_t callee = graph->nodes.items[arc->callee].component;
        if (!graph_arc_is_recursive(graph, arc))
            array_push(&unfolder->entrances,
                       (struct entrance){callee, arc->caller, arc->slot, arc->site});
    }
    unfolder->by_node = buckets_by(&unfolder->entrances, node, graph->nodes.count);
    unfolder->lines = buckets_by(&graph->lines, node, graph->nodes.count);
}

static uint32_t add_frame(struct unfolder *unfolder, uint32_t parent, struct entrance entrance)
{
    const struct node *node = &unfolder->graph->nodes.items[entrance.node];
    return merger_intern_child(
        &unfolder->merger,
        (struct scope){parent, kind_is_frame(node->kind) ? node->kind : KIND_PROCEDURE,
                       node->procedure, .place = entrance.site});
}

/* Returns a node's costliest entrance, by the default metric in the sum of all threads. Between
 * equal costs, the one with more calls is chosen. Arcs from the current climb are passed over. */
static struct entrance main_entrance(const struct unfolder *unfolder, uint32_t node)
{
    const struct values *sums = &unfolder->origin->values;
    struct ids all = buckets_get(&unfolder->by_node, node);
    struct entrance best = unfolder->entrances.items[all.at[0]];
    uint32_t column = column_index(unfolder->origin->default_metric, INCLUSIVE);
    for (uint32_t i = 1; i < all.count; i++) {
        struct entrance next = unfolder->entrances.items[all.at[i]];
        double difference =
            fabs(values_get(sums, next.slot, column)) - fabs(values_get(sums, best.slot, column));
        if (difference == 0)
            difference = values_get(sums, next.slot, CALLS_COLUMN) -
                         values_get(sums, best.slot, CALLS_COLUMN);
        /* Only a node's first entrance can lack a caller. */
        if (difference > 0 && unfolder->main_paths[next.caller] != NO_ID)
            best = next;
    }
    return best;
}

/* Returns the merger's node for the path that follows the costliest callers from a node up to a
 * root. */
static uint32_t main_path(struct unfolder *unfolder, uint32_t node)
{
    /* NO_ID marks the nodes on the current climb, so that the climb ends even if the graph has a
     * loop that was not merged into a cycle node. */
    for (; node != NO_ID && !unfolder->main_paths[node];
         node = array_last(&unfolder->main_path_stack).caller) {
        unfolder->main_paths[node] = NO_ID;
        struct entrance entrance = main_entrance(unfolder, node);
        array_push(&unfolder->main_path_stack, entrance);
    }
    uint32_t path =
        node == NO_ID || unfolder->main_paths[node] == NO_ID ? 0 : unfolder->main_paths[node];
    while (unfolder->main_path_stack.count) {
        struct entrance entrance = array_pop(&unfolder->main_path_stack);
        path = unfolder->main_paths[entrance.node] = add_frame(unfolder, path, entrance);
    }
    return path;
}

static void use_steps(struct unfolder *unfolder, size_t steps)
{
    unfolder->steps_left -= steps < unfolder->steps_left ? steps : unfolder->steps_left;
}

/* Adds a cost to the stack that consists of the node's main path followed by the trail. If
 * `node` is NO_ID, the trail has reached a root and is the whole stack. */
static void charge_stack(struct unfolder *unfolder, uint32_t node, const struct place *line,
                         double cost)
{
    uint32_t path = main_path(unfolder, node);
    for (size_t at = unfolder->trail.count; at--;)
        path = add_frame(unfolder, path, unfolder->trail.items[at]);
    use_steps(unfolder, unfolder->trail.count);
    if (line && line->line)
        path = merger_intern_child(&unfolder->merger,
                                   (struct scope){path, KIND_FLAT_ONLY_LINE, .place = *line});
    if (unfolder->column == CALLS_COLUMN)
        tally_add(&unfolder->merger.raw_values, unfolder->thread, path, CALLS_COLUMN, cost);
    else
        merger_add_cost(&unfolder->merger, unfolder->thread, path, column_metric(unfolder->column),
                        cost);
}

/* An entrance whose caller is on the trail has no weight, so a piece never climbs in a circle. */
static double entrance_weight(const struct unfolder *unfolder, uint32_t entrance)
{
    struct entrance item = unfolder->entrances.items[entrance];
    double weight = values_get(unfolder->values, item.slot, unfolder->column);
    return weight > 0 && (item.caller == NO_ID || !unfolder->is_on_trail[item.caller]) ? weight : 0;
}

/* Divides a cost into pieces, one for each of a node's entrances. Returns false if none has a
 * weight. A count is divided into whole numbers, which add up since the running sum is rounded. */
static bool split_cost(struct unfolder *unfolder, uint32_t node, double cost)
{
    struct ids all = buckets_get(&unfolder->by_node, node);
    double total_weight = 0;
    for (uint32_t i = 0; i < all.count; i++)
        total_weight += entrance_weight(unfolder, all.at[i]);
    use_steps(unfolder, all.count);
    const struct metric *metrics = unfolder->origin->metrics.items;
    bool is_count =
        cost == trunc(cost) &&
        (unfolder->column == CALLS_COLUMN ||
         unit_parse(metrics[column_metric(unfolder->column)].unit).dimension != DIMENSION_TIME);
    double weight_so_far = 0;
    double cost_so_far = 0;
    for (uint32_t i = 0; total_weight > 0 && i < all.count; i++) {
        weight_so_far += entrance_weight(unfolder, all.at[i]);
        double next_cost = is_count ? round(cost * (weight_so_far / total_weight))
                                    : cost * (weight_so_far / total_weight);
        if (next_cost != cost_so_far)
            array_push(&unfolder->pieces,
                       (struct piece){next_cost - cost_so_far, unfolder->entrances.items[all.at[i]],
                                      unfolder->trail.count});
        cost_so_far = next_cost;
    }
    return total_weight > 0;
}

static void truncate_trail(struct unfolder *unfolder, size_t depth)
{
    while (unfolder->trail.count > depth)
        unfolder->is_on_trail[array_pop(&unfolder->trail).node] = false;
}

/* A call count is split only once, since an arc's calls say nothing about the arcs above it. */
static bool is_worth_splitting(const struct unfolder *unfolder, double cost)
{
    return unfolder->column == CALLS_COLUMN
               ? !unfolder->trail.count
               : unfolder->steps_left && fabs(cost) > unfolder->min_split_cost;
}

/* Moves one of a node's costs up to the roots, depth first, and charges each piece to its stack. */
static void unfold_cost(struct unfolder *unfolder, uint32_t node, const struct place *line,
                        double cost)
{
    for (;;) {
        if (node == NO_ID || cost == 0 || !is_worth_splitting(unfolder, cost) ||
            !split_cost(unfolder, node, cost))
            charge_stack(unfolder, node, line, cost);
        if (!unfolder->pieces.count)
            break;
        struct piece piece = array_pop(&unfolder->pieces);
        truncate_trail(unfolder, piece.depth);
        array_push(&unfolder->trail, piece.from);
        unfolder->is_on_trail[piece.from.node] = true;
        node = piece.from.caller;
        cost = piece.cost;
    }
    truncate_trail(unfolder, 0);
}

static void unfold_slot(struct unfolder *unfolder, uint32_t node, const struct place *line,
                        uint32_t slot, double coarseness)
{
    const double min_share = 1e-5; /* of the thread's total; a smaller piece is not split */
    values_each (cell, unfolder->values, slot) {
        if (cell.column == CALLS_COLUMN || column_side(cell.column) != EXCLUSIVE || cell.value == 0)
            continue;
        unfolder->column = column_index(column_metric(cell.column), INCLUSIVE);
        unfolder->min_split_cost =
            fabs(values_get(unfolder->values, TOTAL_SLOT, unfolder->column)) * min_share *
            coarseness;
        unfold_cost(unfolder, node, line, cell.value);
    }
}

static void unfold_calls(struct unfolder *unfolder, uint32_t node)
{
    unfolder->column = CALLS_COLUMN;
    values_each (cell, unfolder->values, unfolder->graph->nodes.items[node].slot)
        if (cell.column == CALLS_COLUMN)
            unfold_cost(unfolder, node, NULL, cell.value);
}

/* With more threads, each gets fewer steps and coarser pieces, which bounds the size of the
 * tree. */
static void unfold_thread(struct unfolder *unfolder, size_t thread_count)
{
    const double max_steps = 2e7;
    const struct graph *graph = unfolder->graph;
    double coarseness = sqrt((double)thread_count);
    unfolder->steps_left = (size_t)(max_steps / coarseness);
    for (uint32_t at = 0; at < graph->nodes.count; at++) {
        const struct node *node = &graph->nodes.items[at];
        if (node->context || node->kind == KIND_CYCLE)
            continue;
        struct ids lines = buckets_get(&unfolder->lines, at);
        for (uint32_t i = 0; i < lines.count; i++) {
            const struct node_line *line = &graph->lines.items[lines.at[i]];
            unfold_slot(unfolder, at, &line->place, line->slot, coarseness);
        }
        if (!lines.count)
            unfold_slot(unfolder, at, NULL, node->slot, coarseness);
        unfold_calls(unfolder, at);
    }
}

static void unfold_threads(struct unfolder *unfolder, const id_list *listed,
                           const struct progress *progress, struct error *error)
{
    const struct threads *threads = &unfolder->origin->threads;
    size_t count = !threads->reader ? 1 : listed->count ? listed->count : threads->count;
    for (uint32_t at = 0; at < count && progress_report(progress, "unfolding calls",
                                                        (double)at / (double)count, error);
         at++) {
        struct values thread_values = {0};
        unfolder->thread = listed->count ? listed->items[at] : at;
        unfolder->values = threads->reader ? &thread_values : &unfolder->origin->values;
        if (!threads->reader ||
            threads->reader->read_thread(threads->state, unfolder->thread, &thread_values, error))
            unfold_thread(unfolder, count);
        unfolder->values = NULL;
        values_free(&thread_values);
    }
}

struct profile *unfold_graph(const struct profile *origin, const id_list *threads,
                             const struct progress *progress, struct error *error)
{
    struct profile *profile = profile_derive(origin);
    profile->shape = SHAPE_TREE;
    size_t nodes = origin->graph.nodes.count;
    struct unfolder unfolder = {origin, &origin->graph, .merger.profile = profile,
                                .main_paths = allocate(nodes, sizeof(uint32_t)),
                                .is_on_trail = allocate(nodes, sizeof(bool))};
    list_entrances(&unfolder);
    unfold_threads(&unfolder, threads, progress, error);
    merger_commit(&unfolder.merger);
    profile_finish(profile);

    merger_free(&unfolder.merger);
    array_free(&unfolder.entrances);
    array_free(&unfolder.trail);
    array_free(&unfolder.main_path_stack);
    array_free(&unfolder.pieces);
    buckets_free(&unfolder.by_node);
    buckets_free(&unfolder.lines);
    free(unfolder.main_paths);
    free(unfolder.is_on_trail);
    if (!profile_is_ok(profile))
        fail(error, "the calls cannot be unfolded: %s", profile->error.text);
    if (!failed(error))
        return profile;
    profile_free(profile);
    return NULL;
}
