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

enum { WORD = sizeof(uint64_t), MOST_FRAMES = 8192, WIDEST_SEARCH = 1 << 20 };

static const enum byte_order own_order =
    __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? BIG_END : LITTLE_END;

static bool fetch_word(void *state, uint64_t address, uint64_t *word)
{
    struct stack_walk *walk = state;
    uint64_t page = address - address % WALK_PAGE_BYTES;
    size_t slot = page / WALK_PAGE_BYTES % WALK_PAGES;
    if (address % WORD || !page)
        return false;
    if (walk->page_addresses[slot] != page) {
        struct iovec here = {walk->pages[slot], WALK_PAGE_BYTES};
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is another process's address */
        struct iovec there = {(void *)(uintptr_t)page, WALK_PAGE_BYTES};
        if (process_vm_readv(walk->thread, &here, 1, &there, 1, 0) != WALK_PAGE_BYTES) {
            walk->fetch_error = errno;
            return false;
        }
        walk->page_addresses[slot] = page;
    }
    *word = walk->pages[slot][address % WALK_PAGE_BYTES / WORD];
    walk->has_fetched = true;
    return true;
}

static struct unwinder begin(struct stack_walk *walk, struct process_code *code, pid_t thread)
{
    walk->sites.count = 0;
    walk->is_whole = walk->is_guessed = walk->has_fetched = false;
    walk->fetch_error = 0;
    walk->code = code;
    walk->thread = thread;
    memset(walk->page_addresses, 0, sizeof walk->page_addresses);
    return (struct unwinder){&walk->layout->unwinding, own_order, .interrupted = true,
                             .fetch = fetch_word, .fetch_state = walk};
}

static struct code_site last_site(const struct stack_walk *walk)
{
    return walk->tree->sites.items[array_last(&walk->sites)];
}

static const struct code_module *module_of(const struct stack_walk *walk, struct code_site site)
{
    return &walk->tree->modules.items[site.module];
}

/* A caller is looked up one byte before its return address, which may already belong to the next
 * line or function. */
static bool push_frame(struct stack_walk *walk, const struct unwinder *unwinder)
{
    uint32_t site =
        call_tree_site(walk->tree, walk->code, unwinder->address - !unwinder->interrupted);
    if (site != NO_ID)
        array_push(&walk->sites, site);
    return site != NO_ID;
}

/* Unwinds one frame. Code from a JIT compiler has no unwinding rules, so its frame pointer is
 * followed. */
static bool step(struct stack_walk *walk, struct unwinder *unwinder)
{
    struct code_site site = last_site(walk);
    bool is_generated = !module_of(walk, site)->inode;
    if (walk->sites.count == MOST_FRAMES || (!site.rules && !is_generated))
        return false;
    if (unwind_step(unwinder, site.rules))
        return push_frame(walk, unwinder);
    walk->is_whole = !unwinder->address || (site.rules && unwind_is_outermost(site.rules));
    return false;
}

static bool is_x86(const struct stack_walk *walk)
{
    return starts_with(walk->layout->machine, "x86_64");
}

enum link { LINK_NONE, LINK_ELSEWHERE, LINK_POSSIBLE, LINK_CERTAIN };

/* Checks that a call instruction precedes the last frame's return address, and whether it calls the
 * function of the frame before. */
static enum link check_last_call(const struct stack_walk *walk)
{
    struct code_site caller = last_site(walk);
    struct code_site callee = walk->tree->sites.items[walk->sites.items[walk->sites.count - 2]];
    struct binary *binary = module_of(walk, caller)->binary;
    uint64_t target;
    enum call_kind kind = binary ? x86_call_before(binary, caller.address + 1, &target) : CALL_NONE;
    if (kind != CALL_DIRECT)
        return kind == CALL_INDIRECT ? LINK_POSSIBLE : LINK_NONE;
    return caller.module == callee.module && target == binary_function_start(binary, callee.address)
               ? LINK_CERTAIN
               : LINK_ELSEWHERE;
}

/* Unwinds with a guessed value of the frame pointer. Returns LINK_NONE unless the first call is at
 * least as plausible as `least` and the stack reaches its outermost frame. */
static enum link try_frame_pointer(struct stack_walk *walk, struct unwinder unwinder, size_t depth,
                                   uint64_t value, enum link least)
{
    walk->sites.count = depth;
    walk->is_whole = false;
    unwinder.registers[unwinder.machine->frame_pointer] = value;
    unwinder.known |= (uint64_t)1 << unwinder.machine->frame_pointer;
    enum link link = step(walk, &unwinder) ? check_last_call(walk) : LINK_NONE;
    if (link < least)
        return LINK_NONE;
    while (step(walk, &unwinder))
        continue;
    return walk->is_whole ? link : LINK_NONE;
}

/* Searches the stack for a sleeping thread's frame pointer. It normally points just above the space
 * that the prologue reserved, but further up if the function has a variable-length array. Such an
 * array may hold stale return addresses, so a return address that follows a direct call of this
 * function is preferred to the first plausible one. */
static void search_frame(struct stack_walk *walk, const struct unwinder *unwinder, uint64_t pushed)
{
    struct code_site site = last_site(walk);
    struct binary *binary = module_of(walk, site)->binary;
    uint64_t expected = unwinder->registers[unwinder->machine->stack_pointer] + pushed +
                        x86_reserved_bytes(binary, binary_function_start(binary, site.address));
    size_t depth = walk->sites.count;
    /* After a tail call, the caller's call instruction names another function. */
    enum link link = try_frame_pointer(walk, *unwinder, depth, expected, LINK_ELSEWHERE);
    if (link >= LINK_POSSIBLE)
        return;

    /* Most words on a stack are not code addresses, so a miss must not cause /proc/PID/maps to be
     * read again. */
    walk->code->is_fresh = true;
    uint64_t best = link ? expected : 0;
    uint64_t word;
    for (uint64_t value = expected + WORD;
         link != LINK_CERTAIN && value < expected + WIDEST_SEARCH && fetch_word(walk, value, &word);
         value += WORD) {
        link =
            try_frame_pointer(walk, *unwinder, depth, value, best ? LINK_CERTAIN : LINK_POSSIBLE);
        best = link ? value : best;
    }
    if (!best || !try_frame_pointer(walk, *unwinder, depth, best, LINK_ELSEWHERE))
        walk->sites.count = depth;
    walk->is_guessed = best && best != expected;
}

bool stack_walk_sleeper(struct stack_walk *walk, struct process_code *code, pid_t thread,
                        uint64_t stack_pointer, uint64_t address)
{
    struct unwinder unwinder = begin(walk, code, thread);
    unwinder.registers[unwinder.machine->stack_pointer] = unwinder.stack_start = stack_pointer;
    unwinder.known = (uint64_t)1 << unwinder.machine->stack_pointer;
    unwinder.address = address;
    for (bool goes_on = push_frame(walk, &unwinder); goes_on; goes_on = step(walk, &unwinder)) {
        const struct frame_rules *rules = last_site(walk).rules;
        uint64_t pushed;
        if (rules && is_x86(walk) && unwind_lacks_frame_pointer(&unwinder, rules, &pushed)) {
            search_frame(walk, &unwinder, pushed);
            break;
        }
    }
    return walk->fetch_error != EPERM;
}

void stack_walk_sample(struct stack_walk *walk, struct process_code *code, pid_t thread,
                       const struct ring_record *sample)
{
    struct unwinder unwinder = begin(walk, code, thread);
    unwinder.stack = sample->stack;
    unwinder.address = sample->address;
    bool goes_on =
        sample->registers.size &&
        registers_load(&unwinder, walk->layout, walk->layout->usual_mask, sample->registers);
    goes_on = push_frame(walk, &unwinder) && goes_on;
    size_t copied = walk->sites.count;
    while (goes_on && step(walk, &unwinder)) {
        /* The part of the stack beyond the sample's copy is read later, when it may have
         * changed. */
        if (!walk->has_fetched)
            copied = walk->sites.count;
        else if (walk->sites.count == copied + 1 && is_x86(walk))
            goes_on = check_last_call(walk) >= LINK_POSSIBLE;
    }
    if (!walk->is_whole)
        walk->sites.count = copied;
    walk->is_guessed = walk->sites.count > copied;
}

uint32_t stack_walk_node(const struct stack_walk *walk, uint32_t root)
{
    uint32_t node = root;
    for (size_t at = walk->sites.count; at--;)
        node = call_tree_child(walk->tree, node, walk->sites.items[at]);
    return node;
}
