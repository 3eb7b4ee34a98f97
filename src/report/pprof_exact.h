/* Adds an exact copy of a run's tree or graph to a pprof file whose stacks would lose some of its
 * values. */
#pragma once

#include "base/progress.h"
#include "base/protobuf.h"
#include "report/pprof_code.h"
#include "study/stack_costs.h"

struct exact_output {
    struct pprof_code *code;
    /* Writes a field of the profile, and empties the message. */
    void (*put)(void *state, unsigned field, wire_buffer *message);
    void *state;
};

/* Fails if a thread's values cannot be read, or if the user stops the work. */
bool pprof_put_exact(const struct stack_costs *costs, struct exact_output output,
                     const struct progress *progress, struct error *error);
