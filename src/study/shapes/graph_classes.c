/* A node can be called in several frame classes, so its cost is divided among them by the costs of
 * its arcs. If MPI_Send calls memcpy for 6 and solve calls it for 4, memcpy is 6/10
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

enum { MOST_CLASSES = 12 };

struct weighted {
    struct frame_class frame_class;
    double weight;
};

typedef ARRAY(struct weighted) weighted_list;

/* Adds a weight to a class. If the list is full, the class is merged with the lightest one of the
 * same activity, and the heavier of the two is kept. */
static void add_weighted(weighted_list *list, struct frame_class frame_class, double weight)
{
    struct weighted *lightest = NULL;
    array_each (known, list) {
        if (memcmp(&known->frame_class, &frame_class, sizeof frame_class) == 0) {
            known->weight += weight;
            return;
        }
        if (known->frame_class.activity == frame_class.activity &&
            (!lightest || known->weight < lightest->weight))
            lightest = known;
    }
    if (list->count < MOST_CLASSES || !lightest)
        array_push(list, (struct weighted){frame_class, weight});
    else
        *lightest =
            (struct weighted){weight > lightest->weight ? frame_class : lightest->frame_class,
                              lightest->weight + weight};
}

static struct frame_class step_to(struct ledger *ledger, struct frame_class above, uint32_t node,
                                  struct place site)
{
    const struct node *each = &ledger->run->profile->graph.nodes.items[node];
    return classifier_step(ledger->classifier, above, each->procedure, each->kind, site);
}

struct charge_range {
    uint32_t first, end;
};

/* Lists the frame classes in which a component is entered, each weighted by the cost of its
 * calls. */
static void weigh_entries(struct ledger *ledger, const struct inflow *inflow,
                          const struct charge_range *ranges, weighted_list *entries,
                          struct progress_meter *meter)
{
    /* An arc without cost in this metric needs some weight, since it may have a cost in another. */
    const double next_to_nothing = 1e-30;
    const struct values *values = &ledger->run->profile->values;
    uint32_t metric = ledger->terms.count ? ledger->terms.items[0].metric : 0;
    double from_top = inflow_from_top(inflow, values, metric);
    entries->count = 0;
    if (from_top > 0 || !inflow->arcs.count)
        add_weighted(entries, (struct frame_class){.marks = FRAME_ROOTED},
                     from_top + next_to_nothing);
    array_each (at, &inflow->arcs) {
        /* One cycle can hold most of the graph, so the work must be stoppable here too. */
        if (!meter_step(meter, STEPS_PER_CHARGE))
            break;
        const struct arc *arc = &inflow->graph->arcs.items[*at];
        double cost =
            fabs(values_get(values, arc->slot, column_of(metric, INCLUSIVE))) + next_to_nothing;
        for (uint32_t i = ranges[arc->caller].first; i < ranges[arc->caller].end; i++)
            add_weighted(
                entries,
                step_to(ledger, ledger->charges.items[i].frame_class, arc->callee, arc->site),
                cost * ledger->charges.items[i].fraction);
    }
}

void graph_list_charges(struct ledger *ledger)
{
    const struct graph *graph = &ledger->run->profile->graph;
    struct inflow inflow = inflow_for(graph);
    struct charge_range *ranges = allocate(graph->nodes.count, sizeof *ranges);
    weighted_list entries = {0};
    struct progress_meter meter = {ledger->progress, "sorting costs", ledger->error, .fraction = 0};
    meter_report(&meter);
    while (inflow_next(&inflow) && meter_step(&meter, STEPS_PER_CHARGE)) {
        meter.fraction = 1 - (double)inflow.left / (double)graph->nodes.count;
        if (graph->nodes.items[*inflow.members.at].context)
            continue;
        weigh_entries(ledger, &inflow, ranges, &entries, &meter);
        double whole = 0;
        array_each (entry, &entries)
            whole += entry->weight;
        for (uint32_t m = 0; m < inflow.members.count; m++) {
            uint32_t at = inflow.members.at[m];
            const struct node *node = &graph->nodes.items[at];
            ranges[at].first = (uint32_t)ledger->charges.count;
            /* For the node at which the component is entered, this second classifier step changes
             * nothing. For the other members of a cycle, it stands in for the calls inside the
             * cycle. */
            array_each (entry, &entries) {
                struct charge charge = {node->slot, node->procedure,
                                        (uint32_t)ledger->charges.count + 1,
                                        step_to(ledger, entry->frame_class, at, (struct place){0}),
                                        entry->weight / whole};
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
static bool *find_ways_to_own_code(const struct profile *profile, struct classifier *classifier,
                                   struct progress_meter *meter)
{
    const struct graph *graph = &profile->graph;
    bool *leads = allocate(graph->nodes.count, sizeof *leads);
    id_list pending = {0};
    for (uint32_t node = 0; node < graph->nodes.count && meter_step(meter, 1); node++)
        if (graph->nodes.items[node].kind != KIND_CYCLE &&
            classifier_may_be_own(classifier, graph->nodes.items[node].procedure))
            array_push(&pending, node);
    while (pending.count) {
        uint32_t node = array_pop(&pending);
        struct ids arcs = leads[node] ? (struct ids){0} : buckets_get(&graph->arcs_in, node);
        leads[node] = true;
        for (uint32_t a = 0; a < arcs.count; a++)
            array_push(&pending, graph->arcs.items[arcs.at[a]].caller);
    }
    array_free(&pending);
    return leads;
}

/* Whether a library routine's callee stays library code although it looks like the user's, as when
 * the library is linked statically. */
static bool keeps_callee_in_library(struct classifier *classifier, const struct node *node,
                                    uint32_t callee)
{
    struct frame_class frame_class = classifier_step(
        classifier, (struct frame_class){0}, node->procedure, node->kind, (struct place){0});
    return !(
        classifier_step(classifier, frame_class, callee, KIND_PROCEDURE, (struct place){0}).marks &
        FRAME_IN_OWN_CODE);
}

/* For --own-code, collapses library routines that never call the user's code. A routine that does
 * call it is hidden, unless the user's code also calls that routine. */
static void plan_own_code(const struct profile *profile, struct classifier *classifier,
                          bool *hidden, bool *collapsed, struct progress_meter *meter)
{
    const struct graph *graph = &profile->graph;
    bool *leads = find_ways_to_own_code(profile, classifier, meter);
    bool *calls_back = allocate(profile->procedures.count, sizeof *calls_back);
    bool *is_called_by_user = allocate(profile->procedures.count, sizeof *is_called_by_user);
    array_each (arc, &graph->arcs) {
        if (!meter_step(meter, 1))
            break;
        const struct node *caller = &graph->nodes.items[arc->caller];
        uint32_t callee = graph->nodes.items[arc->callee].procedure;
        is_called_by_user[callee] |= classifier_may_be_own(classifier, caller->procedure);
        calls_back[caller->procedure] |=
            leads[arc->callee] && !(classifier_may_be_own(classifier, callee) &&
                                    keeps_callee_in_library(classifier, caller, callee));
    }
    array_each (node, &graph->nodes) {
        uint32_t at = node->procedure;
        if (!meter_step(meter, 1) || node->kind == KIND_CYCLE ||
            classifier_may_be_own(classifier, at))
            continue;
        bool is_scaffolding = classifier_is_scaffolding(classifier, at, node->kind);
        hidden[at] |= is_scaffolding || (calls_back[at] && !is_called_by_user[at]);
        collapsed[at] |= !calls_back[at] && !is_scaffolding;
    }
    free(is_called_by_user);
    free(calls_back);
    free(leads);
}

struct profile *graph_reduce(const struct profile *origin, const struct reduction_plan *plan,
                             struct error *error)
{
    size_t count = origin->procedures.count;
    bool *hidden = duplicate(plan->hidden, count, sizeof *hidden);
    bool *collapsed = duplicate(plan->collapsed, count, sizeof *collapsed);
    bool *lines = allocate(origin->graph.lines.count, sizeof *lines);
    struct progress_meter meter = {plan->progress, "hiding", error, .fraction = -1};
    if (plan->own_code)
        plan_own_code(origin, plan->own_code, hidden, collapsed, &meter);
    for (size_t at = 0; plan->own_code && at < origin->graph.lines.count; at++)
        lines[at] =
            classifier_is_system_file(plan->own_code, origin->graph.lines.items[at].place.file);

    struct profile *reduced = NULL;
    if (memchr(collapsed, true, count) && !failed(error))
        reduced =
            collapse_in_graph(origin, (struct collapse){collapsed, lines}, plan->progress, error);
    if (memchr(hidden, true, count) && !failed(error)) {
        struct profile *between = reduced;
        reduced = hide_in_graph(between ? between : origin, hidden, plan->progress, error);
        if (reduced)
            reduced->origin = origin;
        profile_free(between);
    }
    free(lines);
    free(collapsed);
    free(hidden);
    return reduced;
}
