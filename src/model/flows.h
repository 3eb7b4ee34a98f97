/* How the costs of a tree's scopes are added to the scopes of a tree that was made from it by
 * hiding frames.
 *
 * A *flow* adds the costs of one old scope to one new scope. A FLOW_ALL_VALUES flow adds every
 * column. The other kinds read only the old scope's exclusive cost. FLOW_TO_EXCLUSIVE adds that to
 * the new scope's exclusive cost, and FLOW_TO_BOTH_SIDES adds it to the inclusive cost as well. */
#pragma once

#include "base/array.h"
#include "base/buckets.h"
#include "model/profile.h"

struct flow {
    uint32_t from, to; /* the old scope and the new one */
    enum { FLOW_ALL_VALUES, FLOW_TO_EXCLUSIVE, FLOW_TO_BOTH_SIDES } kind;
};

struct flows {
    ARRAY(struct flow) list;
    struct buckets by_destination; /* by new scope: the positions in `list` of the flows into it */
    size_t scope_count;            /* in the new tree */
};

/* Fills the values of `to`, and gives it a thread reader if `from` has one. `flows` and `from` must
 * outlive `to`. */
void flows_apply(const struct flows *flows, const struct profile *from, struct profile *to);

/* Returns a new array that gives, for each old scope, the innermost new scope that gets its
 * exclusive cost. */
uint32_t *flows_destinations(const struct flows *flows, const scope_list *old_tree);

void flows_free(struct flows *flows);
