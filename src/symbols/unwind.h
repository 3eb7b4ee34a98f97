/* From a frame to its caller's, given the registers and a copy of the stack's top. */
#pragma once

#include "base/bytes.h"

#include <stdint.h>

/* Registers have DWARF's numbers, except that PowerPC's link register is moved from 65 to 32 to
 * keep the array short. */
enum { UNWIND_LINK_REGISTER = 32, UNWIND_REGISTER_COUNT, DWARF_LINK_REGISTER = 65 };

struct unwind_machine {
    uint8_t stack_pointer; /* the stack pointer's register number */
    uint8_t frame_pointer; /* likewise, or 0 if frame pointers cannot be followed */
    uint64_t address_mask; /* removes pointer authentication bits from a return address */
};

struct unwinder {
    const struct unwind_machine *machine;
    enum byte_order order;
    struct bytes stack;
    uint64_t stack_start; /* the address from which `stack` was copied */

    uint64_t registers[UNWIND_REGISTER_COUNT];
    uint64_t known_registers; /* bit N is set if registers[N] is valid */
    uint64_t address;         /* the current frame's program counter */
    bool interrupted;  /* the address is that of a running instruction, not a return address */
    bool is_truncated; /* the copy of the stack ends before the caller's frame */

    /* Optional: reads a word beyond the copy of the stack from the live process. */
    bool (*fetch)(void *state, uint64_t address, uint64_t *word);
    void *fetch_state;
};

struct frame_rules;

/* Moves to the caller, or returns false if none is found. NULL rules follow the frame pointer. */
bool unwind_step(struct unwinder *unwinder, const struct frame_rules *rules);

/* Whether the rules need the frame pointer to find the caller, but its value is not known. If so,
 * `pushed` gets the number of bytes of saved registers below the frame pointer. */
bool unwind_lacks_frame_pointer(const struct unwinder *unwinder, const struct frame_rules *rules,
                                uint64_t *pushed);

/* Whether the frame is a thread's first, which has no caller. */
bool unwind_is_outermost(const struct frame_rules *rules);

/* Where a procedure's return address is. */
enum return_place {
    RETURN_UNKNOWN,
    RETURN_IN_LINK_REGISTER,
    RETURN_IN_OTHER_REGISTER,
    RETURN_IN_MEMORY
};

/* How much of its frame a procedure has set up at one address. */
struct frame_state {
    enum return_place return_address;
    bool is_allocated; /* the stack pointer has moved since the call */
    bool is_powerpc;   /* the rules return through PowerPC's link register */
};

/* All fields are zero if `rules` is NULL. */
struct frame_state unwind_frame_state(const struct frame_rules *rules);
