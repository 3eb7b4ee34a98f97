#include "model/graph/solve_values.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/memory.h"
#include "base/progress.h"
#include "model/graph/graph.h"
#include "model/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* `own` and `entering` each have one row for every node, with a value for every column. */
struct solver {
    const struct profile *profile;
    const struct graph *graph;
    enum arc_costs costs;
    struct values *values;
    size_t metric_count;
    size_t width; /* the number of columns */
    /* The exclusive columns hold the node's own cost. The inclusive ones add its calls out of its
     * component. The calls column counts calls from other procedures, and is NaN if unknown. */
    double *own;
    double *entering; /* the calls and costs that come from outside the node's component */
    double *total, *scratch;
    struct cell_sums cells;
};

static double *node_row(const struct solver *solver, double *rows, uint32_t node)
{
    return rows + 2 * solver->width * node; /* the two tables alternate, to share cache lines */
}

static void add_slot(const struct solver *solver, double *row, uint32_t slot)
{
    values_each (cell, solver->values, slot)
        row[cell.column] += cell.value;
}

static bool is_propagated(const struct solver *solver, size_t metric)
{
    return !solver->profile->metrics.items[metric].no_propagation;
}

/* Callees are scattered in memory, so prefetching lets their cache misses overlap. This must be
 * inlined, because GCC removes calls to a function that only prefetches. */
static inline __attribute__((always_inline)) void prefetch_callee(const struct solver *solver,
                                                                  const struct arc *arc)
{
    __builtin_prefetch(&solver->graph->nodes.items[arc->callee]);
    __builtin_prefetch(node_row(solver, solver->own, arc->callee));
    __builtin_prefetch(node_row(solver, solver->entering, arc->callee));
}

/* Starts each node's `own` row with its exclusive costs and its calls as a root, and adds those
 * costs to the total. */
static void gather_nodes(struct solver *solver)
{
    const struct graph *graph = solver->graph;
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        const struct node *record = &graph->nodes.items[node];
        double *own = node_row(solver, solver->own, node);
        add_slot(solver, own, record->slot);
        double calls_as_root = values_get(solver->values, node_root_slot(record), CALLS_COLUMN);
        own[CALLS_COLUMN] = calls_as_root > 0 ? calls_as_root : NAN;
        for (size_t metric = 0; metric < solver->metric_count; metric++) {
            own[column_index(metric, INCLUSIVE)] = own[column_index(metric, EXCLUSIVE)];
            solver->total[column_index(metric, INCLUSIVE)] += own[column_index(metric, EXCLUSIVE)];
        }
    }
}

/* Counts each node's calls from other nodes, and fills the `entering` rows of nodes and cycles. */
static void gather_arcs(struct solver *solver)
{
    const struct graph *graph = solver->graph;
    enum { PREFETCH_DISTANCE = 16 };
    array_each (arc, &graph->arcs) {
        if (&array_last(&graph->arcs) - arc >= PREFETCH_DISTANCE)
            prefetch_callee(solver, arc + PREFETCH_DISTANCE);
        if (arc->caller == arc->callee || !values_has(solver->values, arc->slot))
            continue;
        double *calls = &node_row(solver, solver->own, arc->callee)[CALLS_COLUMN];
        *calls = (isnan(*calls) ? 0 : *calls) + values_get(solver->values, arc->slot, CALLS_COLUMN);
        if (graph_arc_is_recursive(graph, arc))
            continue;
        add_slot(solver, node_row(solver, solver->entering, arc->callee), arc->slot);
        if (graph_in_cycle(graph, arc->callee))
            add_slot(solver,
                     node_row(solver, solver->entering, graph->nodes.items[arc->callee].component),
                     arc->slot);
    }
}

/* Limits a cost to the total, which Callgrind's arcs can exceed by a few events. */
static double cap_at_total(const struct solver *solver, uint32_t column, double cost)
{
    double total = solver->total[column];
    if (total <= 0 || cost <= total)
        return cost;
    return solver->profile->metrics.items[column_metric(column)].may_exceed_total ? cost : total;
}

static void add_if_nonzero(struct solver *solver, uint32_t column, double value)
{
    if (value != 0)
        cell_sums_add(&solver->cells, column, value);
}

/* Computes the cost of an arc that leaves its component, and adds it to the caller's. */
static void solve_arc(struct solver *solver, const struct arc *arc)
{
    if (!values_has(solver->values, arc->slot))
        return;
    uint32_t component = solver->graph->nodes.items[arc->callee].component;
    const double *callee = node_row(solver, solver->own, component);
    double all_calls = node_row(solver, solver->entering, component)[CALLS_COLUMN];
    double *caller = node_row(solver, solver->own, arc->caller);
    double *arc_row = memset(solver->scratch, 0, solver->width * sizeof *arc_row);
    add_slot(solver, arc_row, arc->slot);

    bool changed = false;
    for (size_t metric = 0; metric < solver->metric_count; metric++) {
        uint32_t column = column_index(metric, INCLUSIVE);
        double cost = cap_at_total(solver, column, arc_row[column]);
        /* A metric that is not propagated is shared by calls even if arcs are measured. */
        if (solver->costs == ARCS_SHARE_BY_CALLS || !is_propagated(solver, metric))
            cost = all_calls > 0 ? callee[column] * (arc_row[CALLS_COLUMN] / all_calls) : 0;
        changed |= cost != arc_row[column];
        arc_row[column] = cost;
        if (is_propagated(solver, metric))
            caller[column] += cost;
    }
    if (!changed)
        return;
    cell_sums_add(&solver->cells, CALLS_COLUMN, arc_row[CALLS_COLUMN]);
    for (uint32_t column = 1; column < solver->width; column++)
        add_if_nonzero(solver, column, arc_row[column]);
    cell_sums_put(&solver->cells, solver->values, arc->slot);
}

/* Stores a row as the cells of a slot. `calls` is NaN if the call count is unknown. */
static void put_node(struct solver *solver, uint32_t slot, const double *row, double calls)
{
    if (!isnan(calls))
        cell_sums_add(&solver->cells, CALLS_COLUMN, calls);
    for (uint32_t column = 1; column < solver->width; column++)
        add_if_nonzero(solver, column,
                       column_side(column) == INCLUSIVE ? cap_at_total(solver, column, row[column])
                                                        : row[column]);
    cell_sums_put(&solver->cells, solver->values, slot);
}

/* Estimates the inclusive cost of a cycle's member. If a fraction f of the cycle's cost enters
 * through the member, the member gets f times the cycle's cost plus (1 - f) times its own. That is
 * exact for a cycle with one entrance. Where arcs are not measured, f is a fraction of calls. */
static void put_member(struct solver *solver, uint32_t member, uint32_t cycle)
{
    const double *own = node_row(solver, solver->own, member);
    const double *cycle_row = node_row(solver, solver->own, cycle);
    const double *into_member = node_row(solver, solver->entering, member);
    const double *into_cycle = node_row(solver, solver->entering, cycle);
    double *row = memcpy(solver->scratch, own, solver->width * sizeof *row);
    for (size_t metric = 0; metric < solver->metric_count; metric++) {
        uint32_t column = column_index(metric, INCLUSIVE);
        uint32_t weight_column = solver->costs == ARCS_ARE_MEASURED ? column : CALLS_COLUMN;
        double fraction = into_cycle[weight_column] != 0 && is_propagated(solver, metric)
                              ? into_member[weight_column] / into_cycle[weight_column]
                              : 0;
        row[column] = fraction * cycle_row[column] + (1 - fraction) * own[column];
    }
    const struct node *node = &solver->graph->nodes.items[member];
    put_node(solver, node->slot, row, own[CALLS_COLUMN]);
    put_node(solver, node_root_slot(node), own, own[CALLS_COLUMN]);
}

/* Whether any call or cost comes into the component from outside it. */
static bool is_entered(const struct solver *solver, uint32_t component)
{
    const double *entering = node_row(solver, solver->entering, component);
    for (size_t column = 0; column < solver->width; column++)
        if (entering[column] != 0)
            return true;
    return false;
}

/* A loader may mark a procedure as a root although it is also called. If that is a member of a
 * cycle, the cycle becomes the root. */
static void move_roots_to_cycle(struct solver *solver, struct ids members, uint32_t cycle)
{
    const struct node *nodes = solver->graph->nodes.items;
    for (uint32_t m = 0; m < members.count; m++) {
        uint32_t slot = node_root_slot(&nodes[members.at[m]]);
        values_each (cell, solver->values, slot)
            if (cell.column == CALLS_COLUMN || column_side(cell.column) == INCLUSIVE)
                cell_sums_add(&solver->cells, cell.column, cell.value);
    }
    cell_sums_put(&solver->cells, solver->values, node_root_slot(&nodes[cycle]));
}

/* If a thread starts in a procedure that is also called, arcs explain only some of its cost. The
 * remainder becomes a root, unless it is small enough to come from lazy binding or tail calls. */
static void put_root_remainder(struct solver *solver, uint32_t component)
{
    const double min_fraction = 1e-3;
    const double *component_row = node_row(solver, solver->own, component);
    const double *entering = node_row(solver, solver->entering, component);
    double *remainder_row = memset(solver->scratch, 0, solver->width * sizeof *remainder_row);
    bool is_significant = false;
    for (size_t metric = 0; metric < solver->metric_count; metric++) {
        uint32_t column = column_index(metric, INCLUSIVE);
        remainder_row[column] =
            fmax(0, cap_at_total(solver, column, component_row[column]) - entering[column]);
        is_significant |= is_propagated(solver, metric) &&
                          !solver->profile->metrics.items[metric].is_net &&
                          solver->total[column] > 0 &&
                          remainder_row[column] > min_fraction * solver->total[column];
    }
    uint32_t slot = node_root_slot(&solver->graph->nodes.items[component]);
    double calls = values_get(solver->values, slot, CALLS_COLUMN);
    if (is_significant)
        put_node(solver, slot, remainder_row, calls > 0 ? calls : NAN);
}

/* Computes the inclusive cost of a node or a cycle, and makes it a root if nothing calls it. Its
 * callees have been solved already. */
static void solve_component(struct solver *solver, uint32_t component)
{
    const struct graph *graph = solver->graph;
    const struct node *node = &graph->nodes.items[component];
    double *component_row = node_row(solver, solver->own, component);
    struct ids members = buckets_get(&graph->members, component);
    bool has_values = false;
    for (uint32_t m = 0; m < members.count; m++) {
        uint32_t member = members.at[m];
        has_values |= values_has(solver->values, graph->nodes.items[member].slot);
        struct ids arcs = buckets_get(&graph->arcs_out, member);
        for (uint32_t a = 0; a < arcs.count; a++)
            prefetch_callee(solver, &graph->arcs.items[arcs.at[a]]);
        for (uint32_t a = 0; a < arcs.count; a++) {
            const struct arc *arc = &graph->arcs.items[arcs.at[a]];
            has_values |= values_has(solver->values, arc->slot);
            if (!graph_arc_is_recursive(graph, arc))
                solve_arc(solver, arc);
        }
        for (size_t metric = 0; member != component && metric < solver->metric_count; metric++)
            component_row[column_index(metric, INCLUSIVE)] +=
                node_row(solver, solver->own, member)[column_index(metric, INCLUSIVE)];
    }

    double calls = component_row[CALLS_COLUMN];
    if (node->kind == KIND_CYCLE) {
        move_roots_to_cycle(solver, members, component);
        for (uint32_t m = 0; m < members.count; m++)
            if (members.at[m] != component)
                put_member(solver, members.at[m], component);
        calls = is_entered(solver, component)
                    ? node_row(solver, solver->entering, component)[CALLS_COLUMN]
                    : NAN;
    }
    put_node(solver, node->slot, component_row, calls);
    if (has_values && !is_entered(solver, component)) {
        /* A root needs a cell even if it cost nothing. */
        if (solver->metric_count)
            cell_sums_add(&solver->cells, column_index(0, INCLUSIVE), 0);
        put_node(solver, node_root_slot(node), component_row, calls);
    } else if (has_values && solver->costs == ARCS_ARE_MEASURED) {
        put_root_remainder(solver, component);
    }
}

void solve_values(const struct profile *profile, const struct graph *graph,
                  const id_list *components, enum arc_costs costs, struct values *values,
                  struct progress_meter *meter)
{
    size_t width = column_count(profile->metrics.count);
    size_t nodes = graph->nodes.count;
    struct solver solver = {
        profile,
        graph,
        costs,
        values,
        profile->metrics.count,
        width,
        .own = allocate(2 * nodes * width, sizeof(double)),
        .total = allocate(width, sizeof(double)),
        .scratch = allocate(width, sizeof(double)),
    };
    solver.entering = solver.own + width;
    gather_nodes(&solver);
    gather_arcs(&solver);
    array_each (component, components)
        if (meter_step(meter, width * (1 + buckets_get(&graph->arcs_out, *component).count)))
            solve_component(&solver, *component);
    put_node(&solver, TOTAL_SLOT, solver.total, NAN);
    free(solver.own);
    free(solver.total);
    free(solver.scratch);
    cell_sums_free(&solver.cells);
}
