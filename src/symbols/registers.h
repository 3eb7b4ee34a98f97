/* The registers that the kernel stores with a sample, and how to load them into an unwinder. */
#pragma once

#include "symbols/unwind.h"

struct register_layout {
    const char *machine;     /* the start of the architecture's name, as uname gives it */
    uint64_t perf_mask;      /* the registers that perf asks for, as bits by the kernel's numbers */
    uint8_t program_counter; /* the kernel's number for that register */
    uint8_t registers[UNWIND_REGISTER_COUNT]; /* the kernel's numbers, in the unwinder's order */
    uint8_t register_count;
    struct unwind_machine unwinding;
};

/* The layout for a machine's name, or NULL if its stacks cannot be unwound. If `machine` is NULL,
 * the layout is guessed from the mask. */
const struct register_layout *register_layout_find(const char *machine, uint64_t mask);

/* Sets the unwinder's machine, registers, address and `stack_start` from a sample. `stored` has a
 * word for each set bit of the mask, in the unwinder's byte order. Returns false if the mask lacks
 * the program counter or the stack pointer. */
bool registers_load(struct unwinder *unwinder, const struct register_layout *layout, uint64_t mask,
                    struct bytes stored);
