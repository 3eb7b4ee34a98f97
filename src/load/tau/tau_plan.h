/* Where the cells of each path go in the profile. The shape is built once, from the paths of all
 * threads, and each thread then follows the same routes. */
#pragma once

#include "base/array.h"
#include "load/tau/tau_run.h"

struct tau_route {
    uint32_t path, slot;
};

struct tau_cap {
    uint32_t slots[2]; /* TOTAL_SLOT where there is no cap */
};

struct tau_plan {
    struct tau_run *run;
    uint32_t *threads; /* each one's number in the profile; NULL if that is the same */
    ARRAY(struct tau_route) routes[TAU_SOURCES];
    ARRAY(struct tau_cap) caps; /* by slot: those whose inclusive cost it may not exceed */
};

static inline void tau_plan_add(struct tau_plan *plan, enum tau_source source, uint32_t path,
                                uint32_t slot)
{
    array_push(&plan->routes[source], (struct tau_route){path, slot});
}

/* Adds the costs to the profile. Uses up the run's stores, and frees the plan. */
void tau_plan_carry_out(struct tau_plan *plan);
