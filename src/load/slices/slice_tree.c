#include "load/slices/slice_tree.h"

#include "model/profile.h"
#include "model/time/time_store.h"
#include "model/time/time_threads.h"

#include <stdlib.h>
#include <string.h>

/* Charges the time up to `time` to the innermost open slice. A slice's first record also counts its
 * call, so that record is added even if it has no length. */
static void charge_innermost(struct slice_stack *stack, int64_t time)
{
    struct open_slice *top = &array_last(&stack->open);
    if (!top->is_counted || time > top->innermost_since)
        time_store_add(&stack->tree->merger.times, stack->thread,
                       (struct time_record){top->innermost_since, time - top->innermost_since,
                                            top->node, SLICE_TIME,
                                            top->is_counted ? TIME_SPAN : TIME_CALL});
    top->is_counted = true;
}

uint32_t slice_stack_enter(struct slice_stack *stack, enum kind kind, uint32_t procedure,
                           int64_t time)
{
    uint32_t parent = TOTAL_SLOT;
    if (stack->open.count) {
        charge_innermost(stack, time);
        parent = array_last(&stack->open).node;
    }
    uint32_t node = merger_intern_child(&stack->tree->merger,
                                        (struct scope){parent, kind, .procedure = procedure});
    array_push(&stack->open, (struct open_slice){.innermost_since = time, .node = node});
    return node;
}

void slice_stack_leave(struct slice_stack *stack, int64_t time)
{
    charge_innermost(stack, time);
    if (--stack->open.count)
        array_last(&stack->open).innermost_since = time;
}

static bool comes_before(const struct slice *a, const struct slice *b)
{
    return a->start != b->start ? a->start < b->start
           : a->end != b->end   ? a->end > b->end
                                : a->position < b->position;
}

/* Merges two sorted parts, the first of which has `half` slices. `scratch` has room for those. */
static void merge_halves(struct slice *slices, size_t half, size_t count, struct slice *scratch)
{
    memcpy(scratch, slices, half * sizeof *scratch);
    for (size_t left = 0, right = half; left < half;) {
        struct slice *out = &slices[left + right - half];
        *out = right < count && comes_before(&slices[right], &scratch[left]) ? slices[right++]
                                                                             : scratch[left++];
    }
}

/* This merge sort skips any two halves that are in order already. A trace consists of a few long
 * sorted sequences, which qsort would not exploit. */
void slices_sort(slice_list *slices)
{
    slice_list scratch = {0};
    for (size_t half = 1; half < slices->count; half *= 2) {
        for (size_t at = 0; at + half < slices->count; at += 2 * half) {
            if (!comes_before(&slices->items[at + half], &slices->items[at + half - 1]))
                continue;
            size_t remaining = slices->count - at;
            array_reserve(&scratch, half);
            merge_halves(&slices->items[at], half, remaining < 2 * half ? remaining : 2 * half,
                         scratch.items);
        }
    }
    array_free(&scratch);
}

void slice_tree_note_launch(struct slice_tree *tree, uint32_t link, uint32_t node)
{
    array_extend(&tree->launches, (size_t)link + 1);
    tree->launches.items[link] = node;
}

/* Leaves the open slices that do not contain this one, and enters it. If two slices overlap without
 * nesting, the later one is cut if at least half of it is inside the earlier. Otherwise the earlier
 * one is cut. */
static void nest_slice(struct slice_stack *stack, struct slice slice)
{
    while (stack->open.count) {
        int64_t end = array_last(&stack->open).end;
        if (end > slice.start && end - slice.start >= slice.end - end) {
            slice.end = slice.end < end ? slice.end : end;
            break;
        }
        slice_stack_leave(stack, end < slice.start ? end : slice.start);
    }
    uint32_t node = slice_stack_enter(stack, KIND_PROCEDURE, slice.procedure, slice.start);
    array_last(&stack->open).end = slice.end;
    if (slice.link)
        slice_tree_note_launch(stack->tree, slice.link, node);
}

void slice_tree_nest(struct slice_tree *tree, slice_list *slices, uint32_t thread)
{
    const struct procedure *procedures = tree->merger.profile->procedures.items;
    struct slice_stack stack = {tree, .thread = thread};
    size_t operations = 0;
    array_each (slice, slices) {
        if (procedures[slice->procedure].is_gpu_operation)
            slices->items[operations++] = *slice;
        else
            nest_slice(&stack, *slice);
    }
    while (stack.open.count)
        slice_stack_leave(&stack, array_last(&stack.open).end);
    array_free(&stack.open);
    slices->count = operations;
    array_trim(slices);
    if (!operations)
        array_free(slices);
}

static uint32_t launch_node(struct slice_tree *tree, uint32_t link)
{
    if (link < tree->launches.count && tree->launches.items[link])
        return tree->launches.items[link];
    struct profile *profile = tree->merger.profile;
    struct procedure entry = {profile_intern(profile, "<no launch>"),
                              .activity_hint = ACTIVITY_GPU};
    return merger_intern_child(
        &tree->merger, (struct scope){TOTAL_SLOT, KIND_ENTRY,
                                      .procedure = profile_intern_procedure(profile, entry)});
}

void slice_tree_place_operations(struct slice_tree *tree, const slice_list *operations,
                                 uint32_t thread)
{
    array_each (slice, operations) {
        struct scope scope = {launch_node(tree, slice->link), KIND_PROCEDURE,
                              .procedure = slice->procedure};
        uint32_t node = merger_intern_child(&tree->merger, scope);
        time_store_add(&tree->merger.times, thread,
                       (struct time_record){slice->start, slice->end - slice->start, node,
                                            SLICE_GPU_TIME, TIME_CALL});
        tree->has_operations = true;
    }
}

void slice_tree_add_metrics(const struct slice_tree *tree)
{
    struct profile *profile = tree->merger.profile;
    profile_add_metric(profile,
                       (struct metric){"time", "seconds", .description = "on the CPU's threads"});
    if (tree->has_operations)
        profile_add_metric(
            profile,
            (struct metric){"gpu time", "seconds",
                            .description = "of kernels and copies, under what launched them"});
}

/* The profile's values are summed from the same records that serve a range of time, so the two
 * cannot disagree. */
bool slice_tree_commit(struct slice_tree *tree, const uint32_t *threads, struct error *error)
{
    struct profile *profile = tree->merger.profile;
    uint32_t *slots = merger_commit_tree_only(&tree->merger);
    if (profile_is_ok(profile)) {
        time_store_renumber(&tree->merger.times, slots, threads, profile->threads.count);
        time_store_commit(&tree->merger.times, profile);
    }
    free(slots);
    return !profile_is_ok(profile) || time_threads_fill(profile, error);
}

void slice_tree_free(struct slice_tree *tree)
{
    merger_free(&tree->merger);
    array_free(&tree->launches);
}
