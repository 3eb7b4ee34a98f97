/* DWARF's call frame information for one address, in a form that is quick to apply again. */
#pragma once

#include "base/array.h"
#include "symbols/executable.h"

#include <elfutils/libdw.h>

/* How to recover one of the caller's registers. The CFA (canonical frame address) is the stack
 * pointer before the call. */
struct register_rule {
    uint8_t target; /* the register that it recovers */
    bool is_offset; /* the usual case: the register is saved at the CFA plus `offset` */
    uint64_t offset;
    ARRAY(Dwarf_Op) expression; /* used unless `is_offset` is set */
};

struct frame_rules {
    struct register_rule cfa; /* if is_offset, the CFA is register `target` plus `offset` */
    ARRAY(struct register_rule) saved; /* registers without a rule keep their values */
    uint8_t return_register; /* the register whose recovered value is the return address */
    bool is_outermost;       /* the frame has no caller */
    bool is_signal;          /* the kernel made the frame to call a signal handler */
};

/* A zeroed struct is ready for use. */
struct frame_tables {
    Dwarf_CFI *eh_frame;
    Dwarf *dwarfs[2]; /* of the program and its debug file, for .debug_frame */
    bool eh_frame_opened, dwarfs_opened;
    ARRAY(struct frame_rules *) owned_rules;
};

/* Returns the rules for unwinding from an address, or NULL if no table covers it. The rules last as
 * long as the tables. */
const struct frame_rules *frame_rules_at(struct frame_tables *tables, struct executable *executable,
                                         uint64_t address);
void frame_tables_close(struct frame_tables *tables);

/* Converts a DWARF register number to an index into an unwinder's registers. Returns
 * UNWIND_REGISTER_COUNT if the unwinder does not track that register. */
uint8_t frame_register(uint64_t dwarf_number);
