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
    size_t metrics, width;
    /* The exclusive columns hold the node's own cost. The inclusive ones add its calls out of its
     * component. The calls column counts calls from other procedures, and is NaN if unknown. */
    double *own;
    double *entering; /* the calls and costs that come from outside the node's component */
    double *total, *scratch;
    struct cell_sums cells;
};

static double *row_of(const struct solver *solver, double *rows, uint32_t node)
{
    return rows + 2 * solver->width * node; /* the two tables alternate, to share cache lines */
}

static void add_slot(const struct solver *solver, double *row, uint32_t slot)
{
    values_each (cell, solver->values, slot)
        row[cell.column] += cell.value;
}

static bool is_local(const struct solver *solver, size_t metric)
{
    return solver->profile->metrics.items[metric].stays_local;
}

/* Callees are scattered in memory, so prefetching lets their cache misses overlap. This must be
 * inlined, because GCC removes calls to a function that only prefetches. */
static inline __attribute__((always_inline)) void prefetch_callee(const struct solver *solver,
                                                                  const struct arc *arc)
{
    __builtin_prefetch(&solver->graph->nodes.items[arc->callee]);
    __builtin_prefetch(row_of(solver, solver->own, arc->callee));
    __builtin_prefetch(row_of(solver, solver->entering, arc->callee));
}

static void gather_nodes(struct solver *solver)
{
    const struct graph *graph = solver->graph;
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        const struct node *each = &graph->nodes.items[node];
        double *own = row_of(solver, solver->own, node);
        add_slot(solver, own, each->slot);
        double calls_as_root = values_get(solver->values, node_top_slot(each), CALLS_COLUMN);
        own[CALLS_COLUMN] = calls_as_root > 0 ? calls_as_root : NAN;
        for (size_t metric = 0; metric < solver->metrics; metric++) {
            own[column_of(metric, INCLUSIVE)] = own[column_of(metric, EXCLUSIVE)];
            solver->total[column_of(metric, INCLUSIVE)] += own[column_of(metric, EXCLUSIVE)];
        }
    }
}

static void gather_arcs(struct solver *solver)
{
    const struct graph *graph = solver->graph;
    enum { AHEAD = 16 };
    array_each (arc, &graph->arcs) {
        if (&array_last(&graph->arcs) - arc >= AHEAD)
            prefetch_callee(solver, arc + AHEAD);
        if (arc->caller == arc->callee || !values_has(solver->values, arc->slot))
            continue;
        double *calls = &row_of(solver, solver->own, arc->callee)[CALLS_COLUMN];
        *calls = (isnan(*calls) ? 0 : *calls) + values_get(solver->values, arc->slot, CALLS_COLUMN);
        if (graph_arc_is_inner(graph, arc))
            continue;
        add_slot(solver, row_of(solver, solver->entering, arc->callee), arc->slot);
        if (graph_in_cycle(graph, arc->callee))
            add_slot(solver,
                     row_of(solver, solver->entering, graph->nodes.items[arc->callee].component),
                     arc->slot);
    }
}

/* Limits a cost to the total, which Callgrind's arcs can exceed by a few events. */
static double capped(const struct solver *solver, uint32_t column, double cost)
{
    double total = solver->total[column];
    if (total <= 0 || cost <= total)
        return cost;
    return solver->profile->metrics.items[column_metric(column)].passes_total ? cost : total;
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
    const double *callee = row_of(solver, solver->own, component);
    double all_calls = row_of(solver, solver->entering, component)[CALLS_COLUMN];
    double *caller = row_of(solver, solver->own, arc->caller);
    double *given = memset(solver->scratch, 0, solver->width * sizeof *given);
    add_slot(solver, given, arc->slot);

    bool changed = false;
    for (size_t metric = 0; metric < solver->metrics; metric++) {
        uint32_t column = column_of(metric, INCLUSIVE);
        double cost = capped(solver, column, given[column]);
        if (solver->costs == ARCS_SHARE_BY_CALLS || is_local(solver, metric))
            cost = all_calls > 0 ? callee[column] * (given[CALLS_COLUMN] / all_calls) : 0;
        changed |= cost != given[column];
        given[column] = cost;
        if (!is_local(solver, metric))
            caller[column] += cost;
    }
    if (!changed)
        return;
    cell_sums_add(&solver->cells, CALLS_COLUMN, given[CALLS_COLUMN]);
    for (uint32_t column = 1; column < solver->width; column++)
        add_if_nonzero(solver, column, given[column]);
    cell_sums_put(&solver->cells, solver->values, arc->slot);
}

static void put_node(struct solver *solver, uint32_t slot, const double *row, double calls)
{
    if (!isnan(calls))
        cell_sums_add(&solver->cells, CALLS_COLUMN, calls);
    for (uint32_t column = 1; column < solver->width; column++)
        add_if_nonzero(solver, column,
                       column_side(column) == INCLUSIVE ? capped(solver, column, row[column])
                                                        : row[column]);
    cell_sums_put(&solver->cells, solver->values, slot);
}

/* Estimates the inclusive cost of a cycle's member. If a fraction f of the calls into the cycle
 * enter through it, it gets f times the cycle's cost plus (1 - f) times its own. That is exact for
 * a cycle with one entrance. */
static void put_member(struct solver *solver, uint32_t member, uint32_t cycle)
{
    const double *own = row_of(solver, solver->own, member);
    const double *whole = row_of(solver, solver->own, cycle);
    const double *here = row_of(solver, solver->entering, member);
    const double *anywhere = row_of(solver, solver->entering, cycle);
    double *row = memcpy(solver->scratch, own, solver->width * sizeof *row);
    for (size_t metric = 0; metric < solver->metrics; metric++) {
        uint32_t column = column_of(metric, INCLUSIVE);
        uint32_t weight = solver->costs == ARCS_ARE_MEASURED ? column : CALLS_COLUMN;
        double fraction = anywhere[weight] != 0 && !is_local(solver, metric)
                              ? here[weight] / anywhere[weight]
                              : 0;
        row[column] = fraction * whole[column] + (1 - fraction) * own[column];
    }
    const struct node *node = &solver->graph->nodes.items[member];
    put_node(solver, node->slot, row, own[CALLS_COLUMN]);
    put_node(solver, node_top_slot(node), own, own[CALLS_COLUMN]);
}

static bool is_entered(const struct solver *solver, uint32_t component)
{
    const double *entering = row_of(solver, solver->entering, component);
    for (size_t column = 0; column < solver->width; column++)
        if (entering[column] != 0)
            return true;
    return false;
}

/* A loader may mark a procedure as a root although it is also called. If that is a member of a
 * cycle, the cycle becomes the root. */
static void move_given_roots(struct solver *solver, struct ids members, uint32_t cycle)
{
    const struct node *nodes = solver->graph->nodes.items;
    for (uint32_t m = 0; m < members.count; m++) {
        uint32_t slot = node_top_slot(&nodes[members.at[m]]);
        values_each (cell, solver->values, slot)
            if (cell.column == CALLS_COLUMN || column_side(cell.column) == INCLUSIVE)
                cell_sums_add(&solver->cells, cell.column, cell.value);
    }
    cell_sums_put(&solver->cells, solver->values, node_top_slot(&nodes[cycle]));
}

/* If a thread starts in a procedure that is also called, arcs explain only some of its cost. The
 * remainder becomes a root, unless it is small enough to come from lazy binding or tail calls. */
static void put_root_remainder(struct solver *solver, uint32_t component)
{
    const double noise = 1e-3;
    const double *whole = row_of(solver, solver->own, component);
    const double *entering = row_of(solver, solver->entering, component);
    double *rest = memset(solver->scratch, 0, solver->width * sizeof *rest);
    bool matters = false;
    for (size_t metric = 0; metric < solver->metrics; metric++) {
        uint32_t column = column_of(metric, INCLUSIVE);
        rest[column] = fmax(0, capped(solver, column, whole[column]) - entering[column]);
        matters |= !is_local(solver, metric) && !solver->profile->metrics.items[metric].is_net &&
                   solver->total[column] > 0 && rest[column] > noise * solver->total[column];
    }
    uint32_t slot = node_top_slot(&solver->graph->nodes.items[component]);
    double calls = values_get(solver->values, slot, CALLS_COLUMN);
    if (matters)
        put_node(solver, slot, rest, calls > 0 ? calls : NAN);
}

/* Computes the inclusive cost of a node or a cycle, and makes it a root if nothing calls it. Its
 * callees have been solved already. */
static void solve_component(struct solver *solver, uint32_t component)
{
    const struct graph *graph = solver->graph;
    const struct node *node = &graph->nodes.items[component];
    double *whole = row_of(solver, solver->own, component);
    struct ids members = buckets_get(&graph->members, component);
    bool active = false;
    for (uint32_t m = 0; m < members.count; m++) {
        uint32_t member = members.at[m];
        active |= values_has(solver->values, graph->nodes.items[member].slot);
        struct ids arcs = buckets_get(&graph->arcs_out, member);
        for (uint32_t a = 0; a < arcs.count; a++)
            prefetch_callee(solver, &graph->arcs.items[arcs.at[a]]);
        for (uint32_t a = 0; a < arcs.count; a++) {
            const struct arc *arc = &graph->arcs.items[arcs.at[a]];
            active |= values_has(solver->values, arc->slot);
            if (!graph_arc_is_inner(graph, arc))
                solve_arc(solver, arc);
        }
        for (size_t metric = 0; member != component && metric < solver->metrics; metric++)
            whole[column_of(metric, INCLUSIVE)] +=
                row_of(solver, solver->own, member)[column_of(metric, INCLUSIVE)];
    }

    double calls = whole[CALLS_COLUMN];
    if (node->kind == KIND_CYCLE) {
        move_given_roots(solver, members, component);
        for (uint32_t m = 0; m < members.count; m++)
            if (members.at[m] != component)
                put_member(solver, members.at[m], component);
        calls = is_entered(solver, component)
                    ? row_of(solver, solver->entering, component)[CALLS_COLUMN]
                    : NAN;
    }
    put_node(solver, node->slot, whole, calls);
    if (active && !is_entered(solver, component)) {
        /* A root needs a cell even if it cost nothing. */
        if (solver->metrics)
            cell_sums_add(&solver->cells, column_of(0, INCLUSIVE), 0);
        put_node(solver, node_top_slot(node), whole, calls);
    } else if (active && solver->costs == ARCS_ARE_MEASURED) {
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
