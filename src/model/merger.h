/* Builds a profile's tree from paths that come in any order, merging the equal ones.
 * Its nodes are numbered as they are made, 0 being the total. */
#pragma once

#include "model/tally.h"
#include "model/time/time_store.h"
#include "model/tree.h"

/* Set `profile` and leave the rest zero. */
struct merger {
    struct profile *profile;
    bool keeps_thread_order; /* rather than sorting them by their labels */
    scope_list nodes;        /* `end` holds the depth here */
    struct index index;
    struct tally charged;    /* summed upward at the end */
    struct tally stored;     /* taken as it is: call counts, and costs that come with both sides */
    struct time_store times; /* when the charges and the calls came, if the format tells */
};

/* The child of scope.parent that equals the scope; made if there is none. */
uint32_t merger_child(struct merger *merger, struct scope scope);

/* A cost measured at the node itself. It becomes exclusive up to the nearest frame, though not
 * from a loop to the loop around it, and inclusive up to the total. */
void merger_charge(struct merger *merger, uint32_t thread, uint32_t node, uint32_t metric,
                   double cost);

/* Adds another merger's tree and costs, all as those of one thread. */
void merger_absorb(struct merger *merger, const struct merger *other, uint32_t thread);

/* Gives the profile the tree, its values and its times, with the threads in their labels' natural
 * order, and frees the merger. Where a frame has lines and also a cost of its own, that goes to a
 * quiet line with no number. */
void merger_commit(struct merger *merger);
/* The same, but returns each node's scope, for the caller to free. */
uint32_t *merger_commit_numbered(struct merger *merger);

/* Gives the profile the tree alone. Returns each node's scope, for the caller to free. */
uint32_t *merger_commit_shape(struct merger *merger);

/* Safe after a commit too. */
void merger_free(struct merger *merger);
