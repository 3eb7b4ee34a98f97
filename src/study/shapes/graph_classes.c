/* A node can be called in several frame classes, so its cost is divided among them by the costs of
 * its arcs. If MPI_Send's calls to memcpy cost 6 and solve's cost 4, then 6/10 of memcpy is
 * communication. */
#include "study/shapes/graph_classes.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "classify/classifier.h"
#include "model/profile.h"
#include "model/values.h"
#include "transform/collapse_graph.h"
#include "transform/hide_graph.h"
#include "transform/inflow.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CLASSES = 12 };

struct weighted_class {
    struct frame_class frame_class;
    double weight;
};

typedef ARRAY(struct weighted_class) class_list;

/* Adds a weight to a class. If the list is full, the class is merged with the lightest one of the
 * same activity, and the heavier of the two is kept. A new activity is added even then. */
static void add_class_weight(class_list *list, struct frame_class frame_class, double weight)
{
    struct weighted_class *lightest = NULL;
    array_each (known, list) {
        if (memcmp(&known->frame_class, &frame_class, sizeof frame_class) == 0) {
            known->weight += weight;
            return;
        }
        if (known->frame_class.activity == frame_class.activity &&
            (!lightest || known->weight < lightest->weight))
            lightest = known;
    }
    if (list->count < MAX_CLASSES || !lightest)
        array_push(list, (struct weighted_class){frame_class, weight});
    else
        *lightest =
            (struct weighted_class){weight > lightest->weight ? frame_class : lightest->frame_class,
                                    lightest->weight + weight};
}

static struct frame_class classify_callee(struct ledger *ledger, struct frame_class caller_class,
                                          uint32_t node, struct place site)
{
    const struct node *callee = &ledger->run->profile->graph.nodes.items[node];
    return classifier_step(ledger->classifier, caller_class, callee->procedure, callee->kind, site);
}

struct charge_range {
    uint32_t first, end;
};

/* Lists the frame classes in which the current strongly connected component is entered, each
 * weighted by the cost of its calls. */
static void list_entry_classes(struct ledger *ledger, const struct inflow *inflow,
                               const struct charge_range *ranges, class_list *entries,
                               struct progress_meter *meter)
{
    /* An arc without cost in this metric needs some weight, since it may have a cost in another. */
    const double tiny_weight = 1e-30;
    const struct values *values = &ledger->run->profile->values;
    uint32_t metric = ledger->terms.count ? ledger->terms.items[0].metric : 0;
    double root_cost = inflow_root_cost(inflow, values, metric);
    entries->count = 0;
    if (root_cost > 0 || !inflow->arcs.count)
        add_class_weight(entries, (struct frame_class){.flags = FRAME_ROOTED},
                         root_cost + tiny_weight);
    array_each (at, &inflow->arcs) {
        /* One cycle can hold most of the graph, so the work must be stoppable here too. */
        if (!meter_step(meter, STEPS_PER_CHARGE))
            break;
        const struct arc *arc = &inflow->graph->arcs.items[*at];
        double cost =
            fabs(values_get(values, arc->slot, column_index(metric, INCLUSIVE))) + tiny_weight;
        for (uint32_t i = ranges[arc->caller].first; i < ranges[arc->caller].end; i++)
            add_class_weight(entries,
                             classify_callee(ledger, ledger->charges.items[i].frame_class,
                                             arc->callee, arc->site),
                             cost * ledger->charges.items[i].fraction);
    }
}

void graph_list_charges(struct ledger *ledger)
{
    const struct graph *graph = &ledger->run->profile->graph;
    struct inflow inflow = inflow_for(graph);
    struct charge_range *ranges = allocate(graph->nodes.count, sizeof *ranges);
    class_list entries = {0};
    struct progress_meter meter = {ledger->progress, "classifying", ledger->error, .fraction = 0};
    meter_report(&meter);
    while (inflow_next(&inflow) && meter_step(&meter, STEPS_PER_CHARGE)) {
        meter.fraction = 1 - (double)inflow.nodes_left / (double)graph->nodes.count;
        /* A node with a context only repeats costs for the tree view. */
        if (graph->nodes.items[*inflow.members.at].context)
            continue;
        list_entry_classes(ledger, &inflow, ranges, &entries, &meter);
        double total_weight = 0;
        array_each (entry, &entries)
            total_weight += entry->weight;
        for (uint32_t m = 0; m < inflow.members.count; m++) {
            uint32_t at = inflow.members.at[m];
            const struct node *node = &graph->nodes.items[at];
            ranges[at].first = (uint32_t)ledger->charges.count;
            /* For the node at which the component is entered, this second classifier step changes
             * nothing. For the other members of a cycle, it stands in for the calls inside the
             * cycle. */
            array_each (entry, &entries) {
                struct charge charge = {
                    node->slot, node->procedure, (uint32_t)ledger->charges.count + 1,
                    classify_callee(ledger, entry->frame_class, at, (struct place){0}),
                    entry->weight / total_weight};
                array_push(&ledger->charges, charge);
            }
            ranges[at].end = (uint32_t)ledger->charges.count;
        }
    }
    array_free(&entries);
    free(ranges);
    inflow_free(&inflow);
}

/* Returns a new array that marks each node that is the user's code, or calls it directly or
 * indirectly. */
static bool *mark_callers_of_own_code(const struct profile *profile, struct classifier *classifier,
                                      struct progress_meter *meter)
{
    const struct graph *graph = &profile->graph;
    bool *reaches_own_code = allocate(graph->nodes.count, sizeof *reaches_own_code);
    id_list pending = {0};
    for (uint32_t node = 0; node < graph->nodes.count && meter_step(meter, 1); node++)
        if (graph->nodes.items[node].kind != KIND_CYCLE &&
            classifier_may_be_own(classifier, graph->nodes.items[node].procedure))
            array_push(&pending, node);
    while (pending.count) {
        uint32_t node = array_pop(&pending);
        struct ids arcs =
            reaches_own_code[node] ? (struct ids){0} : buckets_get(&graph->arcs_in, node);
        reaches_own_code[node] = true;
        for (uint32_t a = 0; a < arcs.count; a++)
            array_push(&pending, graph->arcs.items[arcs.at[a]].caller);
    }
    array_free(&pending);
    return reaches_own_code;
}

/* Whether a library routine's callee stays library code although it looks like the user's, as when
 * the library is linked statically. */
static bool keeps_callee_in_library(struct classifier *classifier, const struct node *node,
                                    uint32_t callee)
{
    struct frame_class frame_class = classifier_step(
        classifier, (struct frame_class){0}, node->procedure, node->kind, (struct place){0});
    return !(
        classifier_step(classifier, frame_class, callee, KIND_PROCEDURE, (struct place){0}).flags &
        FRAME_IN_OWN_CODE);
}

/* For --own-code, collapses library routines that never call the user's code. A routine that does
 * call it is hidden, unless the user's code also calls that routine. A system frame is always
 * hidden. */
static void plan_own_code(const struct profile *profile, struct classifier *classifier,
                          bool *hidden, bool *collapsed, struct progress_meter *meter)
{
    const struct graph *graph = &profile->graph;
    bool *reaches_own_code = mark_callers_of_own_code(profile, classifier, meter);
    bool *calls_back = allocate(profile->procedures.count, sizeof *calls_back);
    bool *is_called_by_user = allocate(profile->procedures.count, sizeof *is_called_by_user);
    array_each (arc, &graph->arcs) {
        if (!meter_step(meter, 1))
            break;
        const struct node *caller = &graph->nodes.items[arc->caller];
        uint32_t callee = graph->nodes.items[arc->callee].procedure;
        is_called_by_user[callee] |= classifier_may_be_own(classifier, caller->procedure);
        calls_back[caller->procedure] |=
            reaches_own_code[arc->callee] && !(classifier_may_be_own(classifier, callee) &&
                                               keeps_callee_in_library(classifier, caller, callee));
    }
    array_each (node, &graph->nodes) {
        uint32_t at = node->procedure;
        if (!meter_step(meter, 1) || node->kind == KIND_CYCLE ||
            classifier_may_be_own(classifier, at))
            continue;
        bool is_system_frame = classifier_is_system_frame(classifier, at, node->kind);
        hidden[at] |= is_system_frame || (calls_back[at] && !is_called_by_user[at]);
        collapsed[at] |= !calls_back[at] && !is_system_frame;
    }
    free(is_called_by_user);
    free(calls_back);
    free(reaches_own_code);
}

struct profile *graph_reduce(const struct profile *origin, const struct reduction_plan *plan,
                             struct error *error)
{
    size_t count = origin->procedures.count;
    bool *hidden = duplicate(plan->hidden, count, sizeof *hidden);
    bool *collapsed = duplicate(plan->collapsed, count, sizeof *collapsed);
    bool *is_system_line = allocate(origin->graph.lines.count, sizeof *is_system_line);
    struct progress_meter meter = {plan->progress, "hiding", error, .fraction = -1};
    if (plan->own_code)
        plan_own_code(origin, plan->own_code, hidden, collapsed, &meter);
    for (size_t at = 0; plan->own_code && at < origin->graph.lines.count; at++)
        is_system_line[at] =
            classifier_is_system_file(plan->own_code, origin->graph.lines.items[at].place.file);

    struct profile *reduced = NULL;
    if (memchr(collapsed, true, count) && !failed(error))
        reduced = collapse_in_graph(origin, (struct collapse){collapsed, is_system_line},
                                    plan->progress, error);
    if (memchr(hidden, true, count) && !failed(error)) {
        struct profile *intermediate = reduced;
        reduced =
            hide_in_graph(intermediate ? intermediate : origin, hidden, plan->progress, error);
        if (reduced)
            reduced->origin = origin;
        profile_free(intermediate);
    }
    free(is_system_line);
    free(collapsed);
    free(hidden);
    return reduced;
}
