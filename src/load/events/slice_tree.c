#include "load/events/slice_tree.h"

#include "base/array.h"
#include "model/profile.h"
#include "model/time/time_store.h"

struct open_slice {
    int64_t end;
    int64_t innermost_since;
    uint32_t node;
    bool is_counted;
};

struct nester {
    const struct slice_tree *tree;
    uint32_t thread;
    ARRAY(struct open_slice) stack;
};

static int outer_first(const void *left, const void *right)
{
    const struct slice *a = left;
    const struct slice *b = right;
    return a->start != b->start ? ORDER(a->start, b->start)
           : a->end != b->end   ? ORDER(b->end, a->end)
                                : ORDER(a->position, b->position);
}

static uint32_t node_for(const struct slice_tree *tree, uint32_t parent, const struct slice *slice)
{
    uint32_t procedure = tree->file->kinds.items[slice->kind].procedure;
    return merger_child(tree->merger,
                        (struct scope){parent, KIND_PROCEDURE, .procedure = procedure});
}

/* The top of the stack has been the innermost until this time. */
static void charge_top(struct nester *nester, int64_t time)
{
    struct open_slice *top = &array_last(&nester->stack);
    if (!top->is_counted || time > top->innermost_since)
        time_store_add(&nester->tree->merger->times, nester->thread,
                       (struct time_record){top->innermost_since + nester->tree->file->base,
                                            time - top->innermost_since, top->node, EVENTS_TIME,
                                            top->is_counted ? TIME_SPAN : TIME_CALL});
    top->is_counted = true;
}

static void close_top(struct nester *nester, int64_t time)
{
    charge_top(nester, time);
    if (--nester->stack.count)
        array_last(&nester->stack).innermost_since = time;
}

/* Of two that overlap, the later is cut if at least half of it lies in the earlier. */
static void open_slice(struct nester *nester, struct slice slice)
{
    while (nester->stack.count) {
        int64_t end = array_last(&nester->stack).end;
        if (end > slice.start && end - slice.start >= slice.end - end) {
            slice.end = slice.end < end ? slice.end : end;
            charge_top(nester, slice.start);
            break;
        }
        close_top(nester, end < slice.start ? end : slice.start);
    }
    uint32_t parent = nester->stack.count ? array_last(&nester->stack).node : TOTAL_SLOT;
    uint32_t node = node_for(nester->tree, parent, &slice);
    if (slice.link)
        nester->tree->launches[slice.link] = node;
    array_push(&nester->stack, (struct open_slice){slice.end, slice.start, node, false});
}

void slice_tree_nest(const struct slice_tree *tree, slice_list *slices, uint32_t thread)
{
    if (tree->file->producer == PRODUCER_CLANG || tree->file->producer == PRODUCER_VIZTRACER)
        array_each (slice, slices)
            slice->position = UINT32_MAX - slice->position;
    array_sort(slices, outer_first);
    struct nester nester = {tree, .thread = thread};
    slice_list operations = {0};
    array_each (slice, slices) {
        if (tree->file->kinds.items[slice->kind].is_operation)
            array_push(&operations, *slice);
        else
            open_slice(&nester, *slice);
    }
    while (nester.stack.count)
        close_top(&nester, array_last(&nester.stack).end);
    array_free(&nester.stack);
    array_free(slices);
    *slices = operations;
}

static uint32_t no_launch(struct merger *merger)
{
    struct profile *profile = merger->profile;
    struct procedure entry = {profile_name(profile, "<no launch>"), .hint = ACTIVITY_GPU};
    return merger_child(merger, (struct scope){TOTAL_SLOT, KIND_ENTRY,
                                               .procedure = profile_procedure(profile, entry)});
}

void slice_tree_place_operations(const struct slice_tree *tree, const slice_list *operations,
                                 uint32_t thread)
{
    array_each (slice, operations) {
        uint32_t launch = tree->launches[slice->link];
        uint32_t node = node_for(tree, launch ? launch : no_launch(tree->merger), slice);
        time_store_add(&tree->merger->times, thread,
                       (struct time_record){slice->start + tree->file->base,
                                            slice->end - slice->start, node, EVENTS_GPU_TIME,
                                            TIME_CALL});
    }
}
