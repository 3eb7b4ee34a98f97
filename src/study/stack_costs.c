#include "study/stack_costs.h"

#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/progress.h"
#include "model/code.h"
#include "model/metric.h"
#include "model/profile.h"
#include "model/threads/threads.h"
#include "model/values.h"
#include "study/shapes/shape.h"
#include "transform/unfold.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A difference below this fraction of a cost is only an error of floating-point arithmetic. */
static const double arithmetic_error = 1e-12;

static bool is_exported(const struct run *run, uint32_t metric)
{
    const metric_list *metrics = &run->profile->metrics;
    return metric < metrics->count && !metrics->items[metric].internal &&
           metric_adds_up(metrics, metric) &&
           !(run->is_partial && metrics->items[metric].no_threads);
}

/* Whether any of the metrics is stored by thread. If none is, the threads have only a trace. */
static bool any_is_by_thread(const struct stack_costs *costs)
{
    array_each (metric, &costs->metrics)
        if (!costs->stacks->metrics.items[*metric].no_threads)
            return true;
    return false;
}

static double sum_over_threads(const struct profile *profile, uint32_t column, struct error *error)
{
    const struct threads *threads = &profile->threads;
    double *totals = allocate(threads->count, sizeof *totals);
    threads->reader->add_per_thread(threads->state, TOTAL_SLOT, column, totals, error);
    double sum = 0;
    for (uint32_t thread = 0; thread < threads->count; thread++)
        sum += isnan(totals[thread]) ? 0 : totals[thread]; /* NaN: the thread has only a trace */
    free(totals);
    return sum;
}

/* Whether the threads add up to the total. They do not if the sum is stored separately and some
 * threads' files are missing. Sets `are_lossy` even if the difference is just the file's rounding.
 */
static bool threads_add_up(struct stack_costs *costs, struct error *error)
{
    const double rounding = 2e-5; /* relative; a file may store its total with six digits */
    const struct profile *profile = costs->stacks;
    if (!profile->threads.reader || profile->threads.count < 2 || costs->run->shape->is_unfolded)
        return true;
    size_t width = column_count(profile->metrics.count);
    double *stored = allocate(2 * width, sizeof *stored);
    double *summed = stored + width;
    values_each (cell, &profile->values, TOTAL_SLOT) {
        stored[cell.column] = cell.value;
        summed[cell.column] = sum_over_threads(profile, cell.column, error);
    }
    run_evaluate(costs->run, stored, false);
    run_evaluate(costs->run, summed, false);
    bool differs = false;
    array_each (metric, &costs->metrics) {
        uint32_t column = column_index(*metric, INCLUSIVE);
        costs->are_lossy |=
            fabs(summed[column] - stored[column]) > arithmetic_error * fabs(stored[column]);
        differs |= !profile->metrics.items[*metric].no_threads &&
                   fabs(summed[column] - stored[column]) > rounding * fabs(stored[column]);
    }
    free(stored);
    return !differs;
}

bool stack_costs_open(struct stack_costs *costs, const struct run *run, uint32_t last_metric,
                      const struct progress *progress, struct error *error)
{
    const struct profile *profile = run->profile;
    *costs = (struct stack_costs){run, .stacks = profile};
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
        if (metric != last_metric && is_exported(run, metric))
            array_push(&costs->metrics, metric);
    if (is_exported(run, last_metric))
        array_push(&costs->metrics, last_metric);
    array_each (thread, &run->selected)
        array_push(&costs->threads, *thread);
    bool uses_all_threads =
        !run->selected.count && (profile->threads.count == 1 || any_is_by_thread(costs));
    costs->drops_threads = uses_all_threads && !threads_add_up(costs, error);
    for (uint32_t thread = 0;
         uses_all_threads && !costs->drops_threads && thread < profile->threads.count; thread++)
        array_push(&costs->threads, thread);
    if (!costs->metrics.count)
        return fail(error, "the profile has no additive metric");
    costs->are_lossy |= run->shape->is_unfolded || profile->why_no_calls;
    array_each (metric, &costs->metrics)
        costs->are_lossy |= profile->metrics.items[*metric].no_threads && costs->threads.count > 1;
    if (run->shape->is_unfolded)
        costs->stacks = costs->unfolded = unfold_graph(profile, &run->selected, progress, error);
    return costs->stacks && !failed(error);
}

void stack_costs_close(struct stack_costs *costs)
{
    profile_free(costs->unfolded);
    array_free(&costs->metrics);
    array_free(&costs->threads);
}

/* The state of stack_costs_walk. Its scratch rows are indexed by column, except for `own`. */
struct walk {
    struct stack_costs *costs;
    size_t width;
    double *row, *child; /* the values of the current scope, and of one of its children */
    /* The sums of the children's inclusive costs, and of those exclusive costs that are already
     * part of the scope's own exclusive cost. */
    double *below;
    double *inner_row, *inner_below; /* like `row` and `below`, for a loop or line of a frame */
    double *own;                     /* the result, by position in costs->metrics */
    void (*visit)(void *state, const struct stack_cost *);
    void *state;
};

/* Fills `row` with a scope's evaluated values. Returns false if the scope has none. */
static bool read_row(const struct walk *walk, const struct values *values, uint32_t scope,
                     double *row)
{
    if (!values_has(values, scope))
        return false;
    memset(row, 0, walk->width * sizeof *row);
    row[CALLS_COLUMN] = NAN;
    values_each (cell, values, scope)
        row[cell.column] = cell.value;
    run_evaluate(walk->costs->run, row, false);
    return true;
}

static void add_to_below(const struct walk *walk, const struct values *values, uint32_t scope,
                         enum side side)
{
    if (read_row(walk, values, scope, walk->child))
        array_each (metric, &walk->costs->metrics)
            walk->below[column_index(*metric, side)] += walk->child[column_index(*metric, side)];
}

static bool is_call(enum kind kind)
{
    return kind_is_frame(kind) || kind == KIND_CALL;
}

/* Sums a scope's children into `below`. The exclusive cost of a file or module includes its
 * children's, and that of a loop includes all but calls and inner loops. For frames, see
 * add_loops_and_lines. */
static void add_children(const struct walk *walk, const struct values *values, uint32_t scope)
{
    const struct scope *scopes = walk->costs->stacks->tree.items;
    enum kind kind = scopes[scope].kind;
    memset(walk->below, 0, walk->width * sizeof *walk->below);
    for (uint32_t at = scope + 1; at < scopes[scope].end; at = scopes[at].end) {
        add_to_below(walk, values, at, INCLUSIVE);
        if (kind_is_group(kind) ||
            (!kind_is_frame(kind) && !is_call(scopes[at].kind) && scopes[at].kind != KIND_LOOP))
            add_to_below(walk, values, at, EXCLUSIVE);
    }
}

/* The cost that ends at a scope. That is normally its exclusive cost. But if the profile has pruned
 * small calls, it is the inclusive cost less the children's, so that no cost is lost. */
static double cost_ending_at(const struct walk *walk, uint32_t scope, uint32_t metric)
{
    const double rounding = 1e-5; /* relative; a file may store its costs with six digits */
    const struct profile *profile = walk->costs->stacks;
    const double *row_values = &walk->row[column_index(metric, INCLUSIVE)];
    const double *below = &walk->below[column_index(metric, INCLUSIVE)];
    double from_inclusive = row_values[INCLUSIVE] - below[INCLUSIVE];
    double from_exclusive = scope ? row_values[EXCLUSIVE] - below[EXCLUSIVE] : 0;
    if (fabs(from_exclusive) <= arithmetic_error * fabs(row_values[EXCLUSIVE]) ||
        (from_exclusive < 0 && row_values[EXCLUSIVE] >= 0 && from_inclusive >= 0))
        from_exclusive = 0;
    walk->costs->are_lossy |=
        !(fabs(from_inclusive - from_exclusive) <= arithmetic_error * fabs(row_values[INCLUSIVE]));
    /* In a profile without callers, the callee's own frame has this cost too, so it must not count
     * twice. */
    if (profile->why_no_calls && profile->tree.items[scope].kind == KIND_CALL)
        return 0;
    if (isnan(from_inclusive) || profile->why_no_calls ||
        profile->metrics.items[metric].no_propagation)
        return isnan(from_exclusive) ? 0 : from_exclusive;
    if (fabs(from_inclusive - from_exclusive) <= rounding * fabs(row_values[INCLUSIVE]))
        return from_exclusive;
    return from_inclusive < 0 && !(from_exclusive < 0) ? 0 : from_inclusive;
}

/* Adds to `below` the costs that end at a frame's loops and lines, at any depth, since the frame's
 * exclusive cost includes them. */
static void add_loops_and_lines(const struct walk *walk, const struct values *values,
                                uint32_t frame)
{
    const struct scope *scopes = walk->costs->stacks->tree.items;
    struct walk inner = *walk;
    inner.row = walk->inner_row;
    inner.below = walk->inner_below;
    for (uint32_t at = frame + 1; at < scopes[frame].end;
         at = is_call(scopes[at].kind) ? scopes[at].end : at + 1) {
        if (is_call(scopes[at].kind) || !read_row(walk, values, at, inner.row))
            continue;
        add_children(&inner, values, at);
        array_each (metric, &walk->costs->metrics)
            walk->below[column_index(*metric, EXCLUSIVE)] += cost_ending_at(&inner, at, *metric);
    }
}

/* Visits the costs of one thread, or of the sum if `thread` is NO_ID. With `has_threads`, a metric
 * that is stored by thread is taken only from the threads, and any other only from the sum. */
static void walk_values(const struct walk *walk, const struct values *values, uint32_t thread,
                        bool has_threads)
{
    const struct stack_costs *costs = walk->costs;
    bool is_sum_pass = has_threads && thread == NO_ID;
    for (uint32_t scope = 0; scope < costs->stacks->tree.count; scope++) {
        if (!read_row(walk, values, scope, walk->row))
            continue;
        add_children(walk, values, scope);
        bool is_frame = kind_is_frame(costs->stacks->tree.items[scope].kind);
        if (is_frame)
            add_loops_and_lines(walk, values, scope);
        bool counts_calls = !is_sum_pass && is_frame;
        struct stack_cost cost = {thread, scope, walk->own,
                                  counts_calls ? walk->row[CALLS_COLUMN] : NAN};
        /* A count of 0 calls differs from an unknown count, so one thread lists it. */
        bool is_listed = cost.calls > 0 ||
                         (cost.calls == 0 && (!has_threads || thread == costs->threads.items[0]));
        for (size_t at = 0; at < costs->metrics.count; at++) {
            uint32_t metric = costs->metrics.items[at];
            bool is_in_this_pass =
                !has_threads || costs->stacks->metrics.items[metric].no_threads == is_sum_pass;
            walk->own[at] = is_in_this_pass ? cost_ending_at(walk, scope, metric) : 0;
            is_listed |= walk->own[at] != 0;
        }
        if (is_listed)
            walk->visit(walk->state, &cost);
    }
}

bool stack_costs_walk(struct stack_costs *costs,
                      void (*visit)(void *state, const struct stack_cost *), void *state,
                      const struct progress *progress, struct error *error)
{
    size_t width = column_count(costs->stacks->metrics.count);
    double *rows = allocate(6 * width, sizeof *rows);
    struct walk walk = {costs,
                        width,
                        .row = rows,
                        .child = rows + width,
                        .below = rows + 2 * width,
                        .inner_row = rows + 3 * width,
                        .inner_below = rows + 4 * width,
                        .own = rows + 5 * width,
                        visit,
                        state};
    const struct threads *threads = &costs->stacks->threads;
    bool has_threads = threads->reader && threads->count > 1 && !costs->drops_threads;
    for (size_t at = 0; has_threads && at < costs->threads.count && !failed(error); at++) {
        struct values values = {0};
        if (progress_report(progress, "reading threads", (double)at / (double)costs->threads.count,
                            error) &&
            threads_read(threads, costs->threads.items[at], &values, progress, error))
            walk_values(&walk, &values, costs->threads.items[at], true);
        values_free(&values);
    }
    walk_values(&walk, &costs->stacks->values, NO_ID, has_threads);
    free(rows);
    return !failed(error);
}
