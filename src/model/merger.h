/* Builds a profile's tree from call paths that come in any order, and merges equal paths. A
 * merger's nodes are numbered in the order in which they are made, and node 0 is the total. */
#pragma once

#include "model/tally.h"
#include "model/time/time_store.h"
#include "model/tree.h"

/* Set `profile` and leave the rest zero. */
struct merger {
    struct profile *profile;
    bool keeps_thread_order; /* do not sort the threads by their labels */
    scope_list nodes;        /* while merging, a node's `end` field holds its depth */
    struct index index;
    struct tally exclusive_costs; /* the commit computes the inclusive costs from these */
    struct tally raw_values;      /* not added to ancestors, such as call counts */
    struct time_store times;      /* when costs and calls arose, if the format records that */
};

/* Finds or adds the child of scope.parent that equals `scope`, and returns its node. Past a limit
 * or after a stop, the profile has failed and the parent is returned. */
uint32_t merger_intern_child(struct merger *merger, struct scope scope);

/* Adds a cost that was measured at the node itself. The commit makes it inclusive cost of the node
 * and its ancestors, and exclusive cost of each scope up to the nearest frame. Of directly nested
 * loops, only the innermost gets the exclusive cost. */
void merger_add_cost(struct merger *merger, uint32_t thread, uint32_t node, uint32_t metric,
                     double cost);

/* Adds another merger's tree, and assigns all its costs to `thread`. */
void merger_add_tree(struct merger *merger, const struct merger *other, uint32_t thread);

/* Moves the tree, its values and its times into the profile, and frees the merger. Threads are
 * sorted by their labels, unless `keeps_thread_order` is set. If a frame has lines and also a cost
 * without a line, that cost goes to a KIND_FLAT_ONLY_LINE scope with line 0. */
void merger_commit(struct merger *merger);
/* Like merger_commit, but returns a new array that maps each node to its scope. */
uint32_t *merger_commit_with_map(struct merger *merger);

/* Moves only the tree into the profile, without values or times. Returns each node's scope, for the
 * caller to free. */
uint32_t *merger_commit_tree_only(struct merger *merger);

/* Safe to call after a commit too. */
void merger_free(struct merger *merger);
