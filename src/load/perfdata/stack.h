/* Gets a sample's stack from its call chain, its last branch record (LBR), or its copy of stack
 * memory. */
#pragma once

#include "base/array.h"
#include "load/perfdata/sample.h"
#include "load/perfdata/tasks.h"

struct stack {
    id_list sites;         /* innermost first */
    bool is_cut;           /* the stack is deeper than perf's copy of it */
    bool is_foreign;       /* the copy's architecture or registers cannot be unwound here */
    bool is_chained;       /* the kernel's call chain gave more than one user frame */
    bool awaits_user_part; /* the user-space frames follow in a later record */
    uint64_t cookie;       /* identifies the later record that has the user part */
};

/* Overwrites `stack` with the sample's stack, reusing its memory. */
void stack_read(struct stack *stack, struct tasks *tasks, const struct sample *sample);

/* Appends the user-space frames that arrived in a later record. */
void stack_add_user_part(struct stack *stack, struct tasks *tasks, uint32_t process,
                         struct cursor chain);
