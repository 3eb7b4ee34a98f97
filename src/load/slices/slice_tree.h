/* Builds the tree of a trace from its slices, and notes when each was the innermost.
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
        uint32_t kind; /* a format's own id, used until the procedure is known */
    };
    uint32_t link;     /* shared by an operation and its launch; numbered from 1, or 0 for none */
    uint32_t position; /* of two slices with the same times, the lower one is the parent */
    bool is_end;       /* only the end of a slice, which its reader has yet to pair */
};

typedef ARRAY(struct slice) slice_list;

enum { SLICE_TIME, SLICE_GPU_TIME }; /* the metrics */

/* Set the merger's profile and leave the rest zero. */
struct slice_tree {
    struct merger merger;
    id_list launches; /* by link: the node of the CPU's slice, or 0. Empty it for a new file. */
    bool has_operations;
};

struct open_slice {
    int64_t end;
    int64_t innermost_since;
    uint32_t node;
    bool is_counted;
};

/* The slices that are open on one thread. Set `tree` and `thread`, and leave the rest zero. */
struct slice_stack {
    struct slice_tree *tree;
    uint32_t thread;
    ARRAY(struct open_slice) open;
};

/* For a format that gives the starts and the ends in order. Entering returns the slice's node. */
uint32_t slice_stack_enter(struct slice_stack *stack, enum kind kind, uint32_t procedure,
                           int64_t time);
void slice_stack_leave(struct slice_stack *stack, int64_t time);

/* Sorts by start time, with enclosing slices first. */
void slices_sort(slice_list *slices);

/* Adds the CPU slices of a sorted list to the tree, and leaves only GPU operations in the list. */
void slice_tree_nest(struct slice_tree *tree, slice_list *slices, uint32_t thread);
void slice_tree_note_launch(struct slice_tree *tree, uint32_t link, uint32_t node);
/* Puts operations under their launches, so all CPU threads of their file must be nested first. */
void slice_tree_place_operations(struct slice_tree *tree, const slice_list *operations,
                                 uint32_t thread);

/* Adds `time`, and `gpu time` if there is an operation. A format's other metrics follow. */
void slice_tree_add_metrics(const struct slice_tree *tree);
/* Stores the tree, its times and its values in the profile, which must have its metrics and threads
 * already. `threads` maps the thread numbers used here to the profile's, or is NULL if they are the
 * same. */
bool slice_tree_commit(struct slice_tree *tree, const uint32_t *threads, struct error *error);
void slice_tree_free(struct slice_tree *tree);
