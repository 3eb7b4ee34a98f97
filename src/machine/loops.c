#include "machine/loops.h"

#include "base/array.h"
#include "base/memory.h"
#include "machine/mnemonic.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_LOOP = 10000 }; /* in operations; the limit keeps the time linear */

/* Where control can go from one operation. */
struct flow {
    size_t target; /* the index of the operation that it jumps to, or SIZE_MAX */
    bool falls_through;
    bool is_reached; /* scratch space of is_real_loop */
    size_t loop_end; /* the index of the last jump that closes a loop here, or 0 */
};

struct loop {
    size_t top, bottom; /* the indices of its first operation, and of its jump back */
};

static struct flow *find_control_flow(const struct disassembly *disassembly)
{
    size_t count = disassembly->operations.count;
    struct flow *flows = allocate(count, sizeof *flows);
    for (size_t at = 0; at < count; at++) {
        struct instruction_traits traits = mnemonic_traits(disassembly->operations.items[at].text);
        size_t target = disassembly_find(disassembly, traits.target);
        bool target_is_listed = traits.target && target < count &&
                                disassembly->operations.items[target].address == traits.target;
        flows[at] = (struct flow){target_is_listed ? target : SIZE_MAX,
                                  .falls_through = traits.falls_through};
    }
    return flows;
}

/* Whether control can flow from the loop's top to the jump at its bottom. Compilers put rarely used
 * code at the end of a procedure, and the jump back from there is not a loop. */
static bool is_real_loop(struct flow *flows, struct loop loop)
{
    for (size_t at = loop.top; at <= loop.bottom; at++)
        flows[at].is_reached = at == loop.top;
    for (size_t at = loop.top; at < loop.bottom; at++) {
        if (!flows[at].is_reached)
            continue;
        flows[at + 1].is_reached |= flows[at].falls_through;
        if (flows[at].target > at && flows[at].target <= loop.bottom)
            flows[flows[at].target].is_reached = true;
    }
    return flows[loop.bottom].is_reached;
}

static int by_length(const void *left, const void *right)
{
    const struct loop *a = left;
    const struct loop *b = right;
    int order = COMPARE(a->bottom - a->top, b->bottom - b->top);
    return order ? order : COMPARE(a->top, b->top);
}

/* Marks the loop one level further out than any loop that is already marked in its range. */
static void mark_loop(struct loop_marks *marks, struct loop loop)
{
    size_t level = 0;
    for (size_t at = loop.top; at <= loop.bottom; at++)
        for (size_t used = level; used < LOOP_LEVELS; used++)
            level = marks[at].levels[used] ? used + 1 : level;
    for (size_t at = loop.top; at <= loop.bottom && level < LOOP_LEVELS; at++)
        marks[at].levels[level] = at == loop.bottom ? LOOP_BOTTOM
                                  : at == loop.top  ? LOOP_TOP
                                                    : LOOP_SIDE;
}

struct loop_marks *loops_find(const struct disassembly *disassembly)
{
    size_t count = disassembly->operations.count;
    struct flow *flows = find_control_flow(disassembly);
    for (size_t at = 0; at < count; at++) {
        size_t top = flows[at].target;
        if (top < at && at - top < LONGEST_LOOP && is_real_loop(flows, (struct loop){top, at}))
            flows[top].loop_end = at;
    }
    ARRAY(struct loop) loops = {0};
    for (size_t at = 0; at < count; at++)
        if (flows[at].loop_end)
            array_push(&loops, (struct loop){at, flows[at].loop_end});
    array_sort(&loops, by_length);
    struct loop_marks *marks = allocate(count, sizeof *marks);
    array_each (loop, &loops)
        mark_loop(marks, *loop);
    array_free(&loops);
    free(flows);
    return marks;
}
