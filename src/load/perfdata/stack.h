/* The stack of a sample: from its call chain, the processor's own record, or a copy of memory. */
#pragma once

#include "base/array.h"
#include "load/perfdata/sample.h"
#include "load/perfdata/tasks.h"

struct stack {
    id_list sites;   /* innermost first */
    bool is_cut;     /* the callers go on beyond the copy */
    bool is_foreign; /* it was copied on a machine whose registers are not known here */
    bool is_chained; /* the kernel followed the program's frame pointers */
    bool awaits_user_part;
    uint64_t cookie; /* identifies the later record that has the user part */
};

/* Replaces what the stack held. */
void stack_read(struct stack *stack, struct tasks *tasks, const struct sample *sample);

/* Adds the callers that came later, in a record of their own. */
void stack_add_user_part(struct stack *stack, struct tasks *tasks, uint32_t process,
                         struct cursor chain);
