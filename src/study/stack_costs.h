/* Lists a run as stacks for export: the cost that ends at each scope, thread by thread. */
#pragma once

#include "base/array.h"
#include "study/run.h"

struct stack_cost {
    uint32_t thread; /* NO_ID for a cost of all threads together */
    uint32_t scope;
    const double *values; /* by position in stack_costs.metrics */
    double calls;         /* or NaN */
};

struct stack_costs {
    const struct run *run;
    const struct profile *stacks; /* the tree of stacks: the run's profile, or `unfolded` */
    struct profile *unfolded;     /* for a call graph */
    id_list metrics;              /* the metrics that can be summed, with `last_metric` last */
    id_list threads;              /* the selected ones or all; empty if only their sum is listed */
    bool drops_threads; /* the threads do not add up to the total, so only the sum is listed */
    bool are_lossy;     /* the stacks cannot reproduce every cost; valid after stack_costs_walk */
};

/* Chooses the metrics and threads to list, and unfolds a call graph. Call stack_costs_close even if
 * this fails. */
bool stack_costs_open(struct stack_costs *costs, const struct run *run, uint32_t last_metric,
                      const struct progress *progress, struct error *error);
void stack_costs_close(struct stack_costs *costs);

/* Visits each scope that has a cost or calls. */
bool stack_costs_walk(struct stack_costs *costs,
                      void (*visit)(void *state, const struct stack_cost *), void *state,
                      const struct progress *progress, struct error *error);
