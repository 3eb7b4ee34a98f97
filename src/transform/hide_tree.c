#include "transform/hide_tree.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/error.h"
#include "base/memory.h"
#include "model/code.h"
#include "model/instructions.h"
#include "model/merger.h"
#include "model/tree.h"
#include "model/values.h"
#include "transform/hidden.h"

#include <math.h>
#include <stdlib.h>

/* How a scope of the origin adds to one of the new tree. */
struct flow {
    uint32_t from, to;
    enum { WHOLE, OWN_AS_EXCLUSIVE, OWN_AS_BOTH } kind;
};

struct flows {
    const struct profile *origin;
    ARRAY(struct flow) list;
    struct buckets into; /* by scope of the new tree */
    size_t scope_count;
};

/* Where the children of an old scope go. */
struct landing {
    uint32_t node;
    bool buried;       /* the scope is a hidden frame, or lies in one's own code */
    struct place site; /* if so, where the nearest visible frame made the call */
    /* If so, and it is the visible frame's machine code: the line that keeps its instructions. */
    uint32_t line;
    bool is_called; /* a hidden frame on the way is no inlined one */
};

struct hider {
    struct flows *flows;
    struct merger merger;
    uint32_t hidden_procedure;
};

static void flow(struct hider *hider, struct flow flow)
{
    array_push(&hider->flows->list, flow);
}

static uint32_t flow_to_line(struct hider *hider, uint32_t from, uint32_t parent,
                             struct place place)
{
    uint32_t line =
        merger_child(&hider->merger, (struct scope){parent, KIND_QUIET_LINE, .place = place});
    flow(hider, (struct flow){from, line, OWN_AS_BOTH});
    return line;
}

/* Gives a hidden frame's own cost to the code that called it. Returns the line that takes it. */
static uint32_t fold(struct hider *hider, uint32_t frame, struct landing landing)
{
    const struct scope *nodes = hider->merger.nodes.items;
    size_t first_flow = hider->flows->list.count;
    uint32_t node = landing.node;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a node above 0 is in the array */
    for (bool in_loop = false; node && !kind_is_frame(nodes[node].kind);
         node = nodes[node].parent) {
        if (!in_loop || nodes[node].kind != KIND_LOOP)
            flow(hider, (struct flow){frame, node, OWN_AS_EXCLUSIVE});
        in_loop |= nodes[node].kind == KIND_LOOP;
    }
    if (node) {
        flow(hider, (struct flow){frame, node, OWN_AS_EXCLUSIVE});
        return flow_to_line(hider, frame, landing.node, landing.site);
    }
    hider->flows->list.count = first_flow;
    struct scope rest = {landing.node, KIND_PROCEDURE, .procedure = hider->hidden_procedure};
    node = merger_child(&hider->merger, rest);
    flow(hider, (struct flow){frame, node, OWN_AS_BOTH});
    return flow_to_line(hider, frame, node, (struct place){0});
}

static bool has_own_cost(const struct values *values, uint32_t scope)
{
    struct cells cells = values_of(values, scope);
    for (size_t i = 0; i < cells.count; i++)
        if (cells.at[i].column != CALLS_COLUMN && column_side(cells.at[i].column) == EXCLUSIVE)
            return true;
    return false;
}

static struct landing move_scope(struct hider *hider, uint32_t at, struct landing above,
                                 enum fate fate)
{
    const struct profile *origin = hider->flows->origin;
    struct scope scope = origin->tree.items[at];
    bool is_frame = kind_is_frame(scope.kind);
    bool has_cost = is_frame && has_own_cost(&origin->values, at);
    bool is_instruction = instructions_of_scope(origin, at) != NO_ID;
    if (is_instruction && above.line)
        above = (struct landing){.node = above.line};
    if (above.buried && !is_frame)
        return above;
    if (above.buried)
        scope.place = above.site;
    if (is_frame && fate == FATE_HIDDEN) {
        struct landing landing = {above.node, true, scope.place,
                                  .is_called = above.is_called || scope.kind != KIND_INLINED};
        uint32_t line = has_cost ? fold(hider, at, landing) : 0;
        landing.line = landing.is_called ? 0 : line;
        return landing;
    }

    if (fate == FATE_HIDDEN)
        scope = (struct scope){.kind = KIND_QUIET_LINE};
    scope.parent = above.node;
    uint32_t node = merger_child(&hider->merger, scope);
    flow(hider, (struct flow){at, node, WHOLE});
    /* It may gain lines, and then its lines must hold all its cost. */
    bool needs_line = has_cost && (fate == FATE_PLAIN || !tree_frame_has_lines(origin, at));
    uint32_t line = needs_line ? flow_to_line(hider, at, node, (struct place){0}) : 0;
    return (struct landing){node, .buried = fate == FATE_PLAIN, .line = line};
}

/* A statistic that holds for one context is lost where several flow together. */
static void settle_statistics(const struct profile *origin, struct cell_sums *sums,
                              const size_t *sources)
{
    array_each (cell, &sums->cells) {
        if (cell->column == CALLS_COLUMN || sources[column_side(cell->column)] < 2)
            continue;
        uint32_t metric = column_metric(cell->column);
        if (origin->metrics.items[metric].merge == MERGE_UNKNOWN)
            cell->value = NAN;
        else if (origin->metrics.items[metric].merge == MERGE_AS_TOTAL)
            cell->value = values_get(&origin->values, TOTAL_SLOT, column_of(metric, INCLUSIVE));
    }
}

static void move_values(const struct flows *flows, const struct values *from, struct values *to)
{
    struct cell_sums sums = {0};
    for (uint32_t scope = 0; scope < flows->scope_count; scope++) {
        struct ids into = buckets_get(&flows->into, scope);
        size_t sources[SIDES] = {0, into.count};
        for (uint32_t f = 0; f < into.count; f++) {
            struct flow flow = flows->list.items[into.at[f]];
            sources[INCLUSIVE] += flow.kind != OWN_AS_EXCLUSIVE;
            struct cells cells = values_of(from, flow.from);
            for (size_t i = 0; i < cells.count; i++) {
                struct cell cell = cells.at[i];
                bool is_own = cell.column != CALLS_COLUMN && column_side(cell.column) == EXCLUSIVE;
                if (is_own || flow.kind == WHOLE)
                    cell_sums_add(&sums, cell.column, cell.value);
                if (is_own && flow.kind == OWN_AS_BOTH)
                    cell_sums_add(&sums, column_of(column_metric(cell.column), INCLUSIVE),
                                  cell.value);
            }
        }
        settle_statistics(flows->origin, &sums, sources);
        cell_sums_put(&sums, to, scope);
    }
    cell_sums_free(&sums);
}

static bool read_thread(void *state, uint32_t thread, struct values *values, struct error *error)
{
    const struct flows *flows = state;
    const struct threads *threads = &flows->origin->threads;
    struct values whole = {0};
    bool done = threads->reader->read_thread(threads->state, thread, &whole, error);
    if (done)
        move_values(flows, &whole, values);
    values_free(&whole);
    return done;
}

static bool add_across(void *state, uint32_t slot, uint32_t column, double *sums,
                       struct error *error)
{
    const struct flows *flows = state;
    const struct threads *threads = &flows->origin->threads;
    struct ids into = buckets_get(&flows->into, slot);
    for (uint32_t f = 0; f < into.count; f++) {
        struct flow flow = flows->list.items[into.at[f]];
        if (flow.kind != WHOLE && (column == CALLS_COLUMN || (flow.kind == OWN_AS_EXCLUSIVE &&
                                                              column_side(column) == INCLUSIVE)))
            continue;
        uint32_t read = flow.kind == WHOLE ? column : column_of(column_metric(column), EXCLUSIVE);
        if (!threads->reader->add_across(threads->state, flow.from, read, sums, error))
            return false;
    }
    return true;
}

static void close_flows(void *state)
{
    struct flows *flows = state;
    array_free(&flows->list);
    buckets_free(&flows->into);
    free(flows);
}

static const struct thread_reader flow_reader = {read_thread, add_across, NULL, close_flows};

struct profile *hide_in_tree(const struct profile *origin, const enum fate *fates,
                             const struct progress *progress, struct error *error)
{
    struct profile *profile = profile_derive(origin);
    struct flows *flows = allocate(1, sizeof *flows);
    flows->origin = origin;
    struct hider hider = {flows, {.profile = profile}, hidden_procedure(profile)};

    struct landing *landings = allocate(origin->tree.count, sizeof *landings);
    flow(&hider, (struct flow){TOTAL_SLOT, TOTAL_SLOT, WHOLE});
    for (uint32_t at = 1;
         at < origin->tree.count &&
         progress_goes_on(progress, "hiding", at / (double)origin->tree.count, error);
         at++)
        landings[at] = move_scope(&hider, at, landings[origin->tree.items[at].parent], fates[at]);
    free(landings);
    if (failed(error)) {
        merger_free(&hider.merger);
        close_flows(flows);
        profile_free(profile);
        return NULL;
    }

    uint32_t *renumbered = merger_commit_shape(&hider.merger);
    array_each (each, &flows->list)
        each->to = renumbered[each->to];
    free(renumbered);
    merger_free(&hider.merger);

    flows->scope_count = profile->tree.count;
    flows->into = buckets_by(&flows->list, to, flows->scope_count);
    move_values(flows, &origin->values, &profile->values);
    if (origin->threads.reader)
        profile->threads = (struct threads){origin->threads.count, &flow_reader, flows};
    else
        close_flows(flows);
    profile_finish(profile);
    return profile;
}
