/* How the costs of a tree's scopes are added to the scopes of a tree that was made from it by
 * hiding frames.
 *
 * A flow adds all values of the old scope (WHOLE), or only its exclusive cost: to the new scope's
 * exclusive cost (OWN_AS_EXCLUSIVE), or to its inclusive cost as well (OWN_AS_BOTH). */
#pragma once

#include "base/array.h"
#include "base/buckets.h"
#include "model/profile.h"

struct flow {
    uint32_t from, to;
    enum { WHOLE, OWN_AS_EXCLUSIVE, OWN_AS_BOTH } kind;
};

struct flows {
    ARRAY(struct flow) list;
    struct buckets into; /* by scope of the new tree */
    size_t scope_count;
};

/* Fills the values of `to`, and gives it a thread reader. `flows` and `from` must outlive `to`. */
void flows_carry(const struct flows *flows, const struct profile *from, struct profile *to);

/* Returns a new array that gives, for each old scope, the new scope that gets its exclusive
 * cost. */
uint32_t *flows_destinations(const struct flows *flows, const scope_list *old_tree);

void flows_free(struct flows *flows);
