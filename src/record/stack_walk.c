#include "record/stack_walk.h"

#include "base/array.h"
#include "base/scan.h"
#include "record/x86_frames.h"
#include "symbols/binary.h"
#include "symbols/registers.h"
#include "symbols/unwind.h"

#include <errno.h>
#include <string.h>
#include <sys/uio.h>

enum { WORD = sizeof(uint64_t), MAX_FRAMES = 8192, MAX_SEARCH_BYTES = 1 << 20 };

static const enum byte_order host_byte_order =
    __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ENDIAN_BIG : ENDIAN_LITTLE;

static bool fetch_word(void *state, uint64_t address, uint64_t *word)
{
    struct stack_walk *walk = state;
    uint64_t page = address - address % WALK_PAGE_BYTES;
    size_t slot = page / WALK_PAGE_BYTES % WALK_PAGES;
    if (address % WORD || !page)
        return false;
    if (walk->page_addresses[slot] != page) {
        struct iovec local = {walk->pages[slot], WALK_PAGE_BYTES};
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is another process's address */
        struct iovec remote = {(void *)(uintptr_t)page, WALK_PAGE_BYTES};
        if (process_vm_readv(walk->thread, &local, 1, &remote, 1, 0) != WALK_PAGE_BYTES) {
            walk->fetch_error = errno;
            return false;
        }
        walk->page_addresses[slot] = page;
    }
    *word = walk->pages[slot][address % WALK_PAGE_BYTES / WORD];
    walk->has_fetched = true;
    return true;
}

static struct unwinder begin_walk(struct stack_walk *walk, struct process_code *code, pid_t thread)
{
    walk->sites.count = 0;
    walk->is_complete = walk->is_guessed = walk->has_fetched = false;
    walk->fetch_error = 0;
    walk->code = code;
    walk->thread = thread;
    memset(walk->page_addresses, 0, sizeof walk->page_addresses);
    return (struct unwinder){&walk->layout->unwinding, host_byte_order, .interrupted = true,
                             .fetch = fetch_word, .fetch_state = walk};
}

static struct code_site last_site(const struct stack_walk *walk)
{
    return walk->tree->sites.items[array_last(&walk->sites)];
}

static const struct code_module *site_module(const struct stack_walk *walk, struct code_site site)
{
    return &walk->tree->modules.items[site.module];
}

/* Adds the unwinder's frame to the walk, or returns false if no code is there. A caller is looked
 * up one byte early, since its return address may already belong to the next line or function. */
static bool push_frame(struct stack_walk *walk, const struct unwinder *unwinder)
{
    uint32_t site =
        call_tree_site(walk->tree, walk->code, unwinder->address - !unwinder->interrupted);
    if (site != NO_ID)
        array_push(&walk->sites, site);
    return site != NO_ID;
}

/* Adds the caller of the last frame, or returns false if the walk ends here. Code from a JIT
 * compiler has no unwinding rules, so its frame pointer is followed. */
static bool unwind_frame(struct stack_walk *walk, struct unwinder *unwinder)
{
    struct code_site site = last_site(walk);
    bool is_generated = !site_module(walk, site)->inode;
    if (walk->sites.count == MAX_FRAMES || (!site.rules && !is_generated))
        return false;
    if (unwind_step(unwinder, site.rules))
        return push_frame(walk, unwinder);
    walk->is_complete = !unwinder->address || (site.rules && unwind_is_outermost(site.rules));
    return false;
}

static bool is_x86(const struct stack_walk *walk)
{
    return starts_with(walk->layout->machine, "x86_64");
}

/* How plausible a return address is, in rising order. The instruction before it is no call, a
 * direct call of another function, an indirect call, or a direct call of the expected function. */
enum call_match { MATCH_NONE, MATCH_OTHER_CALLEE, MATCH_POSSIBLE, MATCH_CERTAIN };

/* Checks that a call instruction precedes the last frame's return address, and whether it calls the
 * function of the frame before. */
static enum call_match check_last_call(const struct stack_walk *walk)
{
    struct code_site caller = last_site(walk);
    struct code_site callee = walk->tree->sites.items[walk->sites.items[walk->sites.count - 2]];
    struct binary *binary = site_module(walk, caller)->binary;
    uint64_t target;
    enum call_kind kind = binary ? x86_call_before(binary, caller.address + 1, &target) : CALL_NONE;
    if (kind != CALL_DIRECT)
        return kind == CALL_INDIRECT ? MATCH_POSSIBLE : MATCH_NONE;
    return caller.module == callee.module && target == binary_function_start(binary, callee.address)
               ? MATCH_CERTAIN
               : MATCH_OTHER_CALLEE;
}

/* Unwinds again from the first `depth` frames, with a guessed value of the frame pointer. Returns
 * MATCH_NONE unless the first call is at least as plausible as `min_match` and the stack reaches
 * its outermost frame. */
static enum call_match try_frame_pointer(struct stack_walk *walk, struct unwinder unwinder,
                                         size_t depth, uint64_t frame_pointer,
                                         enum call_match min_match)
{
    walk->sites.count = depth;
    walk->is_complete = false;
    unwinder.registers[unwinder.machine->frame_pointer] = frame_pointer;
    unwinder.known_registers |= (uint64_t)1 << unwinder.machine->frame_pointer;
    enum call_match match = unwind_frame(walk, &unwinder) ? check_last_call(walk) : MATCH_NONE;
    if (match < min_match)
        return MATCH_NONE;
    while (unwind_frame(walk, &unwinder))
        continue;
    return walk->is_complete ? match : MATCH_NONE;
}

/* Searches the stack for a sleeping thread's frame pointer. It normally points just above the space
 * that the prologue reserved, but further up if the function has a variable-length array. Such an
 * array may hold stale return addresses, so a return address that follows a direct call of this
 * function is preferred to the first plausible one. */
static void search_frame_pointer(struct stack_walk *walk, const struct unwinder *unwinder,
                                 uint64_t pushed_bytes)
{
    struct code_site site = last_site(walk);
    struct binary *binary = site_module(walk, site)->binary;
    uint64_t expected = unwinder->registers[unwinder->machine->stack_pointer] + pushed_bytes +
                        x86_reserved_bytes(binary, binary_function_start(binary, site.address));
    size_t depth = walk->sites.count;
    /* After a tail call, the caller's call instruction names another function. */
    enum call_match match = try_frame_pointer(walk, *unwinder, depth, expected, MATCH_OTHER_CALLEE);
    if (match >= MATCH_POSSIBLE)
        return;

    /* Most words on a stack are not code addresses, so a miss must not cause /proc/PID/maps to be
     * read again. */
    walk->code->maps_are_current = true;
    uint64_t best = match ? expected : 0;
    uint64_t word;
    for (uint64_t candidate = expected + WORD;
         match != MATCH_CERTAIN && candidate < expected + MAX_SEARCH_BYTES &&
         fetch_word(walk, candidate, &word);
         candidate += WORD) {
        match = try_frame_pointer(walk, *unwinder, depth, candidate,
                                  best ? MATCH_CERTAIN : MATCH_POSSIBLE);
        best = match ? candidate : best;
    }
    if (!best || !try_frame_pointer(walk, *unwinder, depth, best, MATCH_OTHER_CALLEE)) {
        walk->sites.count = depth;
        walk->is_complete = false;
    }
    walk->is_guessed = best && best != expected;
}

bool stack_walk_sleeper(struct stack_walk *walk, struct process_code *code, pid_t thread,
                        uint64_t stack_pointer, uint64_t address)
{
    struct unwinder unwinder = begin_walk(walk, code, thread);
    unwinder.registers[unwinder.machine->stack_pointer] = unwinder.stack_start = stack_pointer;
    unwinder.known_registers = (uint64_t)1 << unwinder.machine->stack_pointer;
    unwinder.address = address;
    for (bool can_continue = push_frame(walk, &unwinder); can_continue;
         can_continue = unwind_frame(walk, &unwinder)) {
        const struct frame_rules *rules = last_site(walk).rules;
        uint64_t pushed_bytes;
        if (rules && is_x86(walk) && unwind_lacks_frame_pointer(&unwinder, rules, &pushed_bytes)) {
            search_frame_pointer(walk, &unwinder, pushed_bytes);
            break;
        }
    }
    return walk->fetch_error != EPERM;
}

void stack_walk_sample(struct stack_walk *walk, struct process_code *code, pid_t thread,
                       const struct ring_record *sample)
{
    struct unwinder unwinder = begin_walk(walk, code, thread);
    unwinder.stack = sample->stack;
    unwinder.address = sample->address;
    bool can_continue =
        sample->registers.size &&
        registers_load(&unwinder, walk->layout, walk->layout->perf_mask, sample->registers);
    can_continue = push_frame(walk, &unwinder) && can_continue;
    size_t frames_in_copy = walk->sites.count;
    while (can_continue && unwind_frame(walk, &unwinder)) {
        /* The stack beyond the sample's copy is read only now, and may have changed. So its frames
         * are kept only if the walk completes, and on x86 only if the first follows a plausible
         * call. */
        if (!walk->has_fetched)
            frames_in_copy = walk->sites.count;
        else if (walk->sites.count == frames_in_copy + 1 && is_x86(walk))
            can_continue = check_last_call(walk) >= MATCH_POSSIBLE;
    }
    if (!walk->is_complete)
        walk->sites.count = frames_in_copy;
    walk->is_guessed = walk->sites.count > frames_in_copy;
}

uint32_t stack_walk_node(const struct stack_walk *walk, uint32_t root)
{
    uint32_t node = root;
    for (size_t at = walk->sites.count; at--;)
        node = call_tree_child(walk->tree, node, walk->sites.items[at]);
    return node;
}
