#include "machine/loops.h"

#include "base/array.h"
#include "base/memory.h"
#include "machine/mnemonic.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_LOOP = 10000 }; /* in operations; the limit keeps the time linear */

struct step {
    size_t target; /* an operation, or SIZE_MAX */
    bool falls_through;
    bool is_reached;
    size_t loop_end; /* the last jump back to this operation, or 0 */
};

struct loop {
    size_t top, bottom;
};

static struct step *list_steps(const struct disassembly *disassembly)
{
    size_t count = disassembly->operations.count;
    struct step *steps = allocate(count, sizeof *steps);
    for (size_t at = 0; at < count; at++) {
        struct effect effect = mnemonic_effect(disassembly->operations.items[at].text);
        size_t target = disassembly_find(disassembly, effect.target);
        bool is_here = effect.target && target < count &&
                       disassembly->operations.items[target].address == effect.target;
        steps[at] =
            (struct step){is_here ? target : SIZE_MAX, .falls_through = effect.falls_through};
    }
    return steps;
}

/* Whether the top can reach the jump at the bottom. Compilers put rarely used code at the end of a
 * procedure, and its jump back is not a loop. */
static bool is_real_loop(struct step *steps, struct loop loop)
{
    for (size_t at = loop.top; at <= loop.bottom; at++)
        steps[at].is_reached = at == loop.top;
    for (size_t at = loop.top; at < loop.bottom; at++) {
        if (!steps[at].is_reached)
            continue;
        steps[at + 1].is_reached |= steps[at].falls_through;
        if (steps[at].target > at && steps[at].target <= loop.bottom)
            steps[steps[at].target].is_reached = true;
    }
    return steps[loop.bottom].is_reached;
}

static int by_length(const void *left, const void *right)
{
    const struct loop *a = left;
    const struct loop *b = right;
    int order = ORDER(a->bottom - a->top, b->bottom - b->top);
    return order ? order : ORDER(a->top, b->top);
}

static void mark(struct loop_marks *marks, struct loop loop)
{
    size_t level = 0;
    for (size_t at = loop.top; at <= loop.bottom; at++)
        for (size_t taken = level; taken < LOOP_LEVELS; taken++)
            level = marks[at].levels[taken] ? taken + 1 : level;
    for (size_t at = loop.top; at <= loop.bottom && level < LOOP_LEVELS; at++)
        marks[at].levels[level] = at == loop.bottom ? LOOP_BOTTOM
                                  : at == loop.top  ? LOOP_TOP
                                                    : LOOP_SIDE;
}

struct loop_marks *loops_find(const struct disassembly *disassembly)
{
    size_t count = disassembly->operations.count;
    struct step *steps = list_steps(disassembly);
    for (size_t at = 0; at < count; at++) {
        size_t top = steps[at].target;
        if (top < at && at - top < LONGEST_LOOP && is_real_loop(steps, (struct loop){top, at}))
            steps[top].loop_end = at;
    }
    ARRAY(struct loop) loops = {0};
    for (size_t at = 0; at < count; at++)
        if (steps[at].loop_end)
            array_push(&loops, (struct loop){at, steps[at].loop_end});
    array_sort(&loops, by_length);
    struct loop_marks *marks = allocate(count, sizeof *marks);
    array_each (loop, &loops)
        mark(marks, *loop);
    array_free(&loops);
    free(steps);
    return marks;
}
