/* From a frame to its caller's, given the registers and a copy of the stack's top. */
#pragma once

#include "base/bytes.h"

#include <stdint.h>

/* Registers have DWARF's numbers, but for PowerPC's link register. */
enum { UNWIND_LINK_REGISTER = 32, UNWIND_REGISTERS, DWARF_LINK_REGISTER = 65 };

struct unwind_machine {
    uint8_t stack_pointer;
    uint8_t frame_pointer; /* to the saved one and the return address; 0 if there is none */
    uint64_t address_mask; /* the other bits of a return address are its signature */
};

struct unwinder {
    const struct unwind_machine *machine;
    enum byte_order order;
    struct bytes stack;
    uint64_t stack_start;

    uint64_t registers[UNWIND_REGISTERS];
    uint64_t known; /* a bit for each register */
    uint64_t address;
    bool interrupted; /* the address is an instruction's own, not that after a call */
    bool cut;         /* the caller lies beyond the copy */
};

struct frame_rules;

/* Moves to the caller, if there is one. Without rules, it follows the frame pointer. */
bool unwind_step(struct unwinder *unwinder, const struct frame_rules *rules);
