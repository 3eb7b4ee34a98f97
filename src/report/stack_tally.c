#include "report/stack_tally.h"

#include "base/limits.h"
#include "base/memory.h"
#include "model/code.h"

#include <inttypes.h>
#include <stdlib.h>

bool stack_tally_fits(struct stack_tally tally, const char *advice, struct error *error)
{
    uint64_t max_frames = LIMIT_WRITTEN_FRAMES + LIMIT_WRITTEN_RATIO * tally.stacks;
    return tally.frames <= max_frames ||
           fail(error,
                "this report spells out each stack, and its %" PRIu64 " stacks have %" PRIu64
                " frames, more than the limit of %" PRIu64 " frames; %s",
                tally.stacks, tally.frames, max_frames, advice);
}

uint32_t *stack_tally_depths(const scope_list *tree)
{
    uint32_t *depths = allocate(tree->count, sizeof *depths);
    bool is_deep = false;
    for (size_t at = 1; at < tree->count; at++) {
        const struct scope *scope = &tree->items[at];
        depths[at] =
            depths[scope->parent] + (kind_is_frame(scope->kind) || scope->kind == KIND_LOOP);
        is_deep |= depths[at] > LIMIT_WRITTEN_RATIO;
    }
    if (is_deep)
        return depths;
    free(depths);
    return NULL;
}
