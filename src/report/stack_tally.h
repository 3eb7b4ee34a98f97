/* Limits the size of reports that list every stack, which grow with the square of a recursion's
 * depth. */
#pragma once

#include "base/error.h"
#include "model/tree.h"

/* What a report would write. */
struct stack_tally {
    uint64_t stacks, frames;
};

static inline void stack_tally_add(struct stack_tally *tally, uint32_t frames)
{
    tally->stacks++;
    tally->frames += frames;
}

/* Fails if the tally exceeds the limit. The error message ends with `advice`. */
bool stack_tally_fits(struct stack_tally tally, const char *advice, struct error *error);

/* Returns a new array with each scope's depth in frames and loops. Returns NULL if the tree is so
 * shallow that it cannot exceed the limit. */
uint32_t *stack_tally_depths(const scope_list *tree);
