/* Builds the tree of a trace from its slices, which are calls with a start and an end time. It also
 * records when each call was the innermost one. Here two slices give the two scopes on the right:
 *
 *   step  |------------------|      step         0-2, 6-9
 *   mm        |-------|             step > mm    2-6
 *         0   2       6      9
 */
#pragma once

#include "base/array.h"
#include "model/merger.h"

/* A call on a CPU thread, or an operation on a GPU's stream. Times are nanoseconds. */
struct slice {
    int64_t start, end;
    union {
        uint32_t procedure;
        uint32_t kind; /* an id of the loader's own, until the procedure is known */
    };
    uint32_t link;     /* pairs a GPU operation with the CPU call that launched it; 0 for none */
    uint32_t position; /* if two slices have the same times, the lower position is the parent */
    bool is_end;       /* this is only an end event, which has yet to be paired with its start */
};

typedef ARRAY(struct slice) slice_list;

enum { SLICE_TIME, SLICE_GPU_TIME }; /* the metrics */

/* Set the merger's profile and leave the rest zero. */
struct slice_tree {
    struct merger merger;
    id_list launches;    /* by link: the launching call's node, or 0. Empty it for each file. */
    bool has_operations; /* some GPU operation has been added */
};

struct open_slice {
    int64_t end; /* set only by slice_tree_nest, which knows it in advance */
    int64_t innermost_since;
    uint32_t node;   /* in the merger */
    bool is_counted; /* its first time record, which also counts the call, has been added */
};

/* The slices that are open on one thread. Set `tree` and `thread`, and leave the rest zero. The
 * caller frees `open`. */
struct slice_stack {
    struct slice_tree *tree;
    uint32_t thread;
    ARRAY(struct open_slice) open;
};

/* These are for a format that gives starts and ends in order of time. slice_stack_enter returns the
 * slice's node in the merger. */
uint32_t slice_stack_enter(struct slice_stack *stack, enum kind kind, uint32_t procedure,
                           int64_t time);
void slice_stack_leave(struct slice_stack *stack, int64_t time);

/* Sorts by start time, with enclosing slices first. */
void slices_sort(slice_list *slices);

/* Adds the CPU slices of a sorted list to the tree, and leaves only GPU operations in the list. */
void slice_tree_nest(struct slice_tree *tree, slice_list *slices, uint32_t thread);
/* Records that the GPU operations with this link were launched by the call at `node`. */
void slice_tree_note_launch(struct slice_tree *tree, uint32_t link, uint32_t node);
/* Puts GPU operations under the calls that launched them, or else under <no launch>. So first add
 * all CPU threads of their file. */
void slice_tree_place_operations(struct slice_tree *tree, const slice_list *operations,
                                 uint32_t thread);

/* Adds the metric "time", and "gpu time" if there is a GPU operation. Call it before adding any
 * other metric. */
void slice_tree_add_metrics(const struct slice_tree *tree);
/* Stores the tree, its times and its values in the profile, which must have its metrics and threads
 * already. `threads` maps the thread numbers used here to the profile's, or is NULL if they are the
 * same. A true result does not rule out a failure of the profile, so check profile_is_ok too. */
bool slice_tree_commit(struct slice_tree *tree, const uint32_t *threads, struct error *error);
void slice_tree_free(struct slice_tree *tree);
