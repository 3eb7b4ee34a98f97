/* How the scopes of a tree add to those of one that was made from it. */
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

/* Gives `to` its values and its threads. It then leans on the flows and on `from`. */
void flows_carry(const struct flows *flows, const struct profile *from, struct profile *to);

/* A new table by scope of the old tree: the new scope that gets what was spent right there. */
uint32_t *flows_destinations(const struct flows *flows, const scope_list *old_tree);

void flows_free(struct flows *flows);
