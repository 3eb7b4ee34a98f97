#include "transform/hide_tree.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/error.h"
#include "base/memory.h"
#include "model/code.h"
#include "model/flows.h"
#include "model/instructions.h"
#include "model/merger.h"
#include "model/profile.h"
#include "model/tree.h"
#include "model/values.h"

#include <stdlib.h>

/* Where the children of an old scope go. */
struct destination {
    uint32_t node;     /* their parent among the merger's nodes */
    bool drops_lines;  /* the frame is hidden, or is kept without its loops and lines */
    struct place site; /* with `drops_lines`: the call site that the callees get */
    /* The new line that takes the frame's instructions, or 0. A hidden frame has one only if it and
     * the hidden frames above it were all inlined. A kept frame has one if it keeps no lines. */
    uint32_t line;
    bool has_real_call; /* some hidden frame on the way was really called, and not inlined */
};

struct hider {
    const struct profile *origin;
    struct flows *flows;
    struct merger merger;
    uint32_t hidden_procedure;
};

static void add_flow(struct hider *hider, struct flow flow)
{
    array_push(&hider->flows->list, flow);
}

static uint32_t flow_to_line(struct hider *hider, uint32_t from, uint32_t parent,
                             struct place place)
{
    uint32_t line = merger_intern_child(
        &hider->merger, (struct scope){parent, KIND_FLAT_ONLY_LINE, .place = place});
    add_flow(hider, (struct flow){from, line, FLOW_TO_BOTH_SIDES});
    return line;
}

/* Gives a hidden frame's own cost to the code that called it. Returns the line that takes it. */
static uint32_t fold_into_caller(struct hider *hider, uint32_t frame,
                                 struct destination destination)
{
    const struct scope *nodes = hider->merger.nodes.items;
    size_t first_flow = hider->flows->list.count;
    uint32_t node = destination.node;
    /* The cost becomes exclusive cost of the scopes around the call, up to the visible frame. Of
     * nested loops, only the innermost gets it. */
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a node above 0 is in the array */
    for (bool in_loop = false; node && !kind_is_frame(nodes[node].kind);
         node = nodes[node].parent) {
        if (!in_loop || nodes[node].kind != KIND_LOOP)
            add_flow(hider, (struct flow){frame, node, FLOW_TO_EXCLUSIVE});
        in_loop |= nodes[node].kind == KIND_LOOP;
    }
    if (node) {
        add_flow(hider, (struct flow){frame, node, FLOW_TO_EXCLUSIVE});
        return flow_to_line(hider, frame, destination.node, destination.site);
    }
    /* No visible frame is above this one, so a placeholder procedure takes the cost instead. */
    hider->flows->list.count = first_flow;
    struct scope placeholder = {destination.node, KIND_PROCEDURE,
                                .procedure = hider->hidden_procedure};
    node = merger_intern_child(&hider->merger, placeholder);
    add_flow(hider, (struct flow){frame, node, FLOW_TO_BOTH_SIDES});
    return flow_to_line(hider, frame, node, (struct place){0});
}

static bool has_own_cost(const struct values *values, uint32_t scope)
{
    values_each (cell, values, scope)
        if (cell.column != CALLS_COLUMN && column_side(cell.column) == EXCLUSIVE)
            return true;
    return false;
}

/* Adds an old scope to the new tree, or folds it into its caller. Returns where its children go. */
static struct destination move_scope(struct hider *hider, uint32_t at, struct destination parent,
                                     enum scope_action action)
{
    const struct profile *origin = hider->origin;
    struct scope scope = origin->tree.items[at];
    bool is_frame = kind_is_frame(scope.kind);
    bool is_instruction = instructions_find_by_scope(origin, at) != NO_ID;
    if (is_instruction && parent.line)
        parent = (struct destination){.node = parent.line};
    /* The trace may charge time to any line of this frame, so a frame that loses its lines needs a
     * place for that time even if it has no cost now. */
    bool may_be_traced = origin->times.is_separate_metric && action != SCOPE_KEEP;
    bool has_cost = is_frame && (may_be_traced || has_own_cost(&origin->values, at));
    if (parent.drops_lines && !is_frame)
        return parent;
    if (parent.drops_lines)
        scope.place = parent.site;
    if (is_frame && action == SCOPE_HIDE) {
        struct destination destination = {parent.node, true, scope.place,
                                          .has_real_call =
                                              parent.has_real_call || scope.kind != KIND_INLINED};
        uint32_t line = has_cost ? fold_into_caller(hider, at, destination) : 0;
        destination.line = destination.has_real_call ? 0 : line;
        return destination;
    }

    if (action == SCOPE_HIDE)
        scope = (struct scope){.kind = KIND_FLAT_ONLY_LINE};
    scope.parent = parent.node;
    uint32_t node = merger_intern_child(&hider->merger, scope);
    add_flow(hider, (struct flow){at, node, FLOW_ALL_VALUES});
    /* The frame may gain lines from hidden callees, and its lines must then hold all its exclusive
     * cost. */
    bool needs_line =
        has_cost && (action == SCOPE_KEEP_FRAME_ONLY || !tree_frame_has_lines(origin, at));
    uint32_t line = needs_line ? flow_to_line(hider, at, node, (struct place){0}) : 0;
    return (struct destination){node, .drops_lines = action == SCOPE_KEEP_FRAME_ONLY, .line = line};
}

static void commit(struct hider *hider, struct profile *profile)
{
    struct flows *flows = hider->flows;
    uint32_t *renumbered = merger_commit_tree_only(&hider->merger);
    array_each (item, &flows->list)
        item->to = renumbered[item->to];
    free(renumbered);
    if (!meter_report(&profile->meter))
        return;
    flows->scope_count = profile->tree.count;
    flows->by_destination = buckets_by(&flows->list, to, flows->scope_count);
    flows_apply(flows, hider->origin, profile);
}

struct profile *hide_in_tree(const struct profile *origin, const enum scope_action *actions,
                             const struct progress *progress, struct error *error)
{
    struct profile *profile = profile_derive(origin);
    struct flows *flows = allocate(1, sizeof *flows);
    profile->flows = flows;
    profile_set_progress(profile, progress, "hiding");
    struct hider hider = {origin, flows, {.profile = profile}, profile_hidden_procedure(profile)};

    struct destination *destinations = allocate(origin->tree.count, sizeof *destinations);
    add_flow(&hider, (struct flow){TOTAL_SLOT, TOTAL_SLOT, FLOW_ALL_VALUES});
    for (uint32_t at = 1; at < origin->tree.count && meter_step(&profile->meter, 1); at++) {
        profile->meter.fraction = at / (double)origin->tree.count;
        destinations[at] =
            move_scope(&hider, at, destinations[origin->tree.items[at].parent], actions[at]);
    }
    free(destinations);
    if (meter_report(&profile->meter))
        commit(&hider, profile);
    merger_free(&hider.merger);
    if (!profile_is_ok(profile)) {
        fail(error, "%s", profile->error.text);
        profile_free(profile);
        return NULL;
    }
    profile_finish(profile);
    return profile;
}
