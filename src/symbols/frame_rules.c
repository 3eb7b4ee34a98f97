#include "symbols/frame_rules.h"

#include "base/memory.h"
#include "symbols/debug_files.h"
#include "symbols/elf_files.h"
#include "symbols/unwind.h"

#include <dwarf.h>
#include <stdlib.h>

uint8_t frame_register(uint64_t dwarf_number)
{
    if (dwarf_number == DWARF_LINK_REGISTER)
        return UNWIND_LINK_REGISTER;
    return dwarf_number < UNWIND_LINK_REGISTER ? (uint8_t)dwarf_number : UNWIND_REGISTER_COUNT;
}

static Dwarf_Frame *look_up_frame(Dwarf_CFI *table, uint64_t address)
{
    Dwarf_Frame *frame = NULL;
    return table && dwarf_cfi_addrframe(table, address, &frame) == 0 ? frame : NULL;
}

/* Tries .eh_frame, and then the .debug_frame of the program and of its debug file. Each is opened
 * when it is first needed. The result must be freed. */
static Dwarf_Frame *find_frame(struct frame_tables *tables, struct executable *executable,
                               uint64_t address)
{
    if (!tables->eh_frame_opened)
        tables->eh_frame = dwarf_getcfi_elf(executable->files->program);
    tables->eh_frame_opened = true;
    Dwarf_Frame *frame = look_up_frame(tables->eh_frame, address);
    for (size_t i = 0; !frame && !tables->dwarfs_opened && i < COUNT_OF(tables->dwarfs); i++) {
        Elf *elf = i ? debug_file(executable) : executable->files->program;
        /* Check first: opening the DWARF decompresses all of it, and few files have a
         * .debug_frame. */
        if (elf_file_debug_section(elf, "frame"))
            tables->dwarfs[i] = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    }
    tables->dwarfs_opened |= !frame;
    for (size_t i = 0; !frame && i < COUNT_OF(tables->dwarfs); i++)
        frame = look_up_frame(dwarf_getcfi(tables->dwarfs[i]), address);
    return frame;
}

static struct register_rule expression_rule(uint8_t target, const Dwarf_Op *ops, size_t count)
{
    struct register_rule rule = {.target = target};
    for (size_t i = 0; i < count; i++)
        array_push(&rule.expression, ops[i]);
    return rule;
}

static void read_cfa(struct frame_rules *rules, Dwarf_Frame *frame)
{
    Dwarf_Op *ops;
    size_t count;
    if (dwarf_frame_cfa(frame, &ops, &count) != 0 || !count)
        rules->is_outermost = true;
    else if (count == 1 && ops->atom == DW_OP_bregx)
        rules->cfa =
            (struct register_rule){frame_register(ops->number), true, .offset = ops->number2};
    else
        rules->cfa = expression_rule(0, ops, count);
}

/* Adds the rule that recovers `target`, if it needs one. libdw reports an undefined register by a
 * count of 0 with `ops` set. Some versions do so when it is merely not saved, so that answer is
 * believed only for the return address. */
static void read_register(struct frame_rules *rules, Dwarf_Frame *frame, uint8_t target)
{
    Dwarf_Op op_buffer[3];
    Dwarf_Op *ops;
    size_t count;
    int number = target == UNWIND_LINK_REGISTER ? DWARF_LINK_REGISTER : target;
    if (dwarf_frame_register(frame, number, op_buffer, &ops, &count) != 0)
        return;
    if (!count)
        rules->is_outermost |= ops && target == rules->return_register;
    else if (count == 2 && ops->atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_plus_uconst)
        array_push(&rules->saved, (struct register_rule){target, true, .offset = ops[1].number});
    else if (count != 2 || ops->atom != DW_OP_call_frame_cfa ||
             ops[1].atom != DW_OP_stack_value) /* the stack pointer is the CFA in any case */
        array_push(&rules->saved, expression_rule(target, ops, count));
}

const struct frame_rules *frame_rules_at(struct frame_tables *tables, struct executable *executable,
                                         uint64_t address)
{
    Dwarf_Frame *frame = find_frame(tables, executable, address);
    if (!frame)
        return NULL;
    struct frame_rules *rules = allocate(1, sizeof *rules);
    rules->return_register =
        frame_register((uint64_t)dwarf_frame_info(frame, NULL, NULL, &rules->is_signal));
    read_cfa(rules, frame);
    for (uint8_t target = 0; target < (uint8_t)UNWIND_REGISTER_COUNT; target++)
        read_register(rules, frame, target);
    free(frame);
    array_push(&tables->owned_rules, rules);
    return rules;
}

void frame_tables_close(struct frame_tables *tables)
{
    array_each (rules, &tables->owned_rules) {
        array_each (rule, &(*rules)->saved)
            array_free(&rule->expression);
        array_free(&(*rules)->saved);
        array_free(&(*rules)->cfa.expression);
        free(*rules);
    }
    array_free(&tables->owned_rules);
    dwarf_cfi_end(tables->eh_frame);
    for (size_t i = 0; i < COUNT_OF(tables->dwarfs); i++)
        dwarf_end(tables->dwarfs[i]);
}
