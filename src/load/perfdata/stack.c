#include "load/perfdata/stack.h"

#include "base/cursor.h"
#include "load/perfdata/link_register.h"
#include "load/perfdata/modules.h"
#include "symbols/registers.h"
#include "symbols/unwind.h"

/* These markers in a call chain say whether the following addresses are kernel or user code. */
#define MARK_KERNEL ((uint64_t)-128)
#define MARK_USER ((uint64_t)-512)
#define MARK_DEFERRED ((uint64_t)-640)
#define FIRST_MARK ((uint64_t)-4095)

struct walk {
    struct stack *stack;
    struct tasks *tasks;
    const mapping_list *space; /* the address space of the sample's process */
    size_t user_frames, first_user_frame;
};

static void push_frame(struct walk *walk, enum cpu_mode mode, uint64_t address)
{
    uint32_t site = mode == MODE_KERNEL  ? tasks_kernel_site(walk->tasks, address)
                    : mode == MODE_OTHER ? UNKNOWN_SITE
                                         : tasks_site(walk->tasks, walk->space, address);
    if (mode == MODE_USER && !walk->user_frames++)
        walk->first_user_frame = walk->stack->sites.count;
    array_push(&walk->stack->sites, site);
}

/* Pushes the frames of a call chain. The first address, and the first after each marker, is that of
 * a running instruction. The others are return addresses, which may already belong to the next line
 * or function, so they are looked up one byte earlier. */
static void walk_chain(struct walk *walk, enum cpu_mode mode, struct cursor chain,
                       size_t max_user_frames)
{
    bool is_running = true;
    while (chain.remaining.size && walk->user_frames < max_user_frames) {
        uint64_t address = cursor_read_u64(&chain);
        if (address == MARK_DEFERRED) {
            walk->stack->cookie = cursor_read_u64(&chain);
            walk->stack->awaits_user_part = true;
        } else if (address >= FIRST_MARK) {
            mode = address == MARK_KERNEL ? MODE_KERNEL
                   : address == MARK_USER ? MODE_USER
                                          : MODE_OTHER;
        } else {
            push_frame(walk, mode, is_running || !address ? address : address - 1);
        }
        is_running = address >= FIRST_MARK;
    }
}

static void walk_branch_record(struct walk *walk, const struct sample *sample)
{
    struct cursor calls = sample->calls;
    if (!walk->user_frames && sample->mode == MODE_USER)
        push_frame(walk, MODE_USER, sample->address);
    while (calls.remaining.size) {
        push_frame(walk, MODE_USER, cursor_read_u64(&calls));
        skip_u64s(&calls, 2);
    }
}

/* JIT-compiled code has no rules, so its frame pointer is followed. In any other module without a
 * binary, the stack ends. */
static bool unwind_one_frame(struct modules *modules, uint32_t site, struct unwinder *unwinder)
{
    const struct module *module = modules_site_module(modules, site);
    return (module->binary || module->origin.kind == MODULE_JIT) &&
           unwind_step(unwinder, modules_rules(modules, site));
}

static void unwind_stack_copy(struct walk *walk, const struct sample *sample)
{
    /* A copy has at most 64 KiB, and a frame at least 8 bytes. */
    enum { MAX_FRAMES = 8192 };
    uint64_t mask = sample->event->register_mask;
    const struct register_layout *layout =
        register_layout_find(walk->tasks->recording->architecture, mask);
    struct unwinder unwinder = {
        .order = sample->registers.order, sample->stack, .interrupted = true};
    if (!layout || !sample->has_64_bit_registers ||
        !registers_load(&unwinder, layout, mask, sample->registers.remaining)) {
        walk->stack->is_foreign = true;
        return;
    }
    id_list *sites = &walk->stack->sites;
    for (bool has_caller = true; has_caller && sites->count < MAX_FRAMES;) {
        uint32_t site =
            tasks_site(walk->tasks, walk->space, unwinder.address - !unwinder.interrupted);
        /* During an exec or a C++ throw, the registers do not match the stack. */
        if (sites->count && !modules_is_code(walk->tasks->modules, site))
            break;
        array_push(sites, site);
        has_caller = unwind_one_frame(walk->tasks->modules, site, &unwinder);
    }
    walk->stack->is_cut = unwinder.is_truncated;
}

/* Corrects the innermost caller; see link_register.h. On AArch64, perf adds the link register to a
 * sample, so a mask of only that register identifies AArch64 if the recording names no
 * architecture. On PowerPC, the register is in the chain. */
static void fix_chain_by_link_register(struct walk *walk, const struct sample *sample)
{
    enum { ARM_LINK_REGISTER = 30 };
    struct modules *modules = walk->tasks->modules;
    const char *architecture = walk->tasks->recording->architecture;
    uint64_t mask = sample->event->register_mask;
    const struct register_layout *arm = register_layout_find("aarch64", 0);
    bool is_arm = architecture ? register_layout_find(architecture, 0) == arm
                               : mask == 1 << ARM_LINK_REGISTER;
    if (!is_arm) {
        link_register_drop_stale(modules, &walk->stack->sites, walk->first_user_frame,
                                 architecture);
    } else if (sample->has_64_bit_registers && has_bit(mask, ARM_LINK_REGISTER)) {
        struct unwinder state = {.order = sample->registers.order};
        registers_load(&state, arm, mask, sample->registers.remaining);
        uint64_t link = state.registers[ARM_LINK_REGISTER] & arm->unwinding.address_mask;
        if (link)
            link_register_insert(modules, &walk->stack->sites, walk->first_user_frame,
                                 tasks_site(walk->tasks, walk->space, link - 1));
    }
}

void stack_read(struct stack *stack, struct tasks *tasks, const struct sample *sample)
{
    *stack = (struct stack){.sites = stack->sites};
    stack->sites.count = 0;
    struct walk walk = {stack, tasks, .space = tasks_space(tasks, sample->process)};
    bool has_lbr = sample->calls.remaining.size > 0;
    /* The LBR has the user-space callers, so the chain need only give the innermost user frame. */
    walk_chain(&walk, sample->mode, sample->chain, has_lbr ? 1 : SIZE_MAX);
    stack->is_chained = walk.user_frames > 1;
    bool lacks_chain = !stack->sites.count && !stack->awaits_user_part;
    /* The steps below add only user frames, so any other sampled address must come first. */
    if (lacks_chain && sample->mode != MODE_USER && has_bit(sample->event->fields, FIELD_IP))
        push_frame(&walk, sample->mode, sample->address);

    if (has_lbr)
        walk_branch_record(&walk, sample);
    else if (walk.user_frames)
        fix_chain_by_link_register(&walk, sample);
    else if (sample->registers.remaining.size && has_bit(sample->event->fields, FIELD_STACK_USER))
        unwind_stack_copy(&walk, sample);
    if (lacks_chain && !stack->sites.count && has_bit(sample->event->fields, FIELD_IP))
        push_frame(&walk, sample->mode, sample->address);
}

void stack_add_user_part(struct stack *stack, struct tasks *tasks, uint32_t process,
                         struct cursor chain)
{
    struct walk walk = {stack, tasks, .space = tasks_space(tasks, process)};
    walk_chain(&walk, MODE_USER, chain, SIZE_MAX);
}
