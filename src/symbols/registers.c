#include "symbols/registers.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "base/scan.h"

#define REGISTERS_0_TO_31                                                                          \
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25,  \
        26, 27, 28, 29, 30, 31

/* The kernel's register numbers are those of its asm/perf_regs.h. */
static const struct register_layout layouts[] = {
    {.machine = "x86_64",
     .perf_mask = 0xff0fff,
     .program_counter = 8,
     .registers = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8},
     .register_count = 17,
     .unwinding = {.stack_pointer = 7, .frame_pointer = 6, .address_mask = UINT64_MAX}},
    {"aarch64", 0x1ffffffff, 32, {REGISTERS_0_TO_31}, 32, {31, 29, 0xffffffffffff}},
    {"ppc64", 0x1fffffffffff, 32, {REGISTERS_0_TO_31, 36}, 33, {1, 0, UINT64_MAX}},
};

const struct register_layout *register_layout_find(const char *machine, uint64_t mask)
{
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (machine ? starts_with(machine, layouts[i].machine) : mask == layouts[i].perf_mask)
            return &layouts[i];
    return NULL;
}

bool registers_load(struct unwinder *unwinder, const struct register_layout *layout, uint64_t mask,
                    struct bytes stored)
{
    enum { WORD = 8 };
    uint64_t values[64] = {0};
    size_t at = 0;
    for (uint64_t left = mask; left && at + WORD <= stored.size; left &= left - 1, at += WORD)
        values[__builtin_ctzll(left)] = unwinder->order == ENDIAN_LITTLE
                                            ? read_unsigned(stored.at + at, WORD, ENDIAN_LITTLE)
                                            : read_unsigned(stored.at + at, WORD, ENDIAN_BIG);
    for (uint8_t i = 0; i < layout->register_count; i++) {
        unwinder->registers[i] = values[layout->registers[i]];
        unwinder->known_registers |= (mask >> layout->registers[i] & 1) << i;
    }
    unwinder->machine = &layout->unwinding;
    unwinder->address = values[layout->program_counter];
    unwinder->stack_start = unwinder->registers[layout->unwinding.stack_pointer];
    bool has_program_counter = mask >> layout->program_counter & 1;
    bool has_stack_pointer = unwinder->known_registers >> layout->unwinding.stack_pointer & 1;
    return has_program_counter && has_stack_pointer;
}
