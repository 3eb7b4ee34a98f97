/* A plan says which slots of the profile get the cells of each path. The tree or graph is built
 * once, from the paths of all threads, and the plan is then applied to each thread. */
#pragma once

#include "base/array.h"
#include "load/tau/tau_run.h"

struct tau_assignment {
    uint32_t path, slot;
};

/* Limits an arc's inclusive cost to that of its caller and of its callee. */
struct tau_cap {
    uint32_t slots[2]; /* the slots of those two; TOTAL_SLOT if there is no limit */
};

struct tau_plan {
    struct tau_run *run;
    uint32_t *threads; /* each thread's number in the profile; NULL if unchanged */
    ARRAY(struct tau_assignment) assignments[TAU_SOURCE_COUNT];
    ARRAY(struct tau_cap) caps; /* by slot; empty for a tree */
};

/* Plans to add the cells that the store `source` has at `path` to the profile's `slot`. */
static inline void tau_plan_add(struct tau_plan *plan, enum tau_source source, uint32_t path,
                                uint32_t slot)
{
    array_push(&plan->assignments[source], (struct tau_assignment){path, slot});
}

/* Adds the costs to the profile. This frees the plan and part of the run's stores, so neither can
 * be used again. */
void tau_plan_apply(struct tau_plan *plan);
