/* What the text of an instruction says about it, for x86, Arm, PowerPC and RISC-V. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SCALABLE_BITS = UINT16_MAX }; /* the width depends on the processor, as in SVE */

struct instruction_traits {
    uint64_t target;      /* where a direct jump goes; 0 for all else, including calls */
    bool falls_through;   /* execution may continue with the next instruction */
    uint16_t vector_bits; /* the vector width, or 0 for a scalar instruction */
    bool is_undecoded;    /* the disassembler does not know it */
};

struct instruction_traits mnemonic_traits(const char *text);
