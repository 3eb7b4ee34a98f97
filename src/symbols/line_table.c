#include "symbols/line_table.h"

#include "base/cursor.h"

#include <dwarf.h>

/* DWARF's line number state machine: the header's constants, and those of its registers that are
 * needed here. */
struct line_machine {
    uint64_t instruction_bytes, line_range, opcode_base;
    int64_t line_base;
    struct bytes operand_counts; /* of the standard opcodes, from 1 on */

    struct line_row row;
    size_t first_row; /* of the open sequence */
    struct line_table table;
};

static const struct line_row initial_row = {.file = 1, .line = 1};

/* A negative number is returned in two's complement. */
static uint64_t read_leb128(struct cursor *cursor, bool is_signed)
{
    uint64_t value = 0;
    uint64_t weight = 1;
    uint64_t byte;
    do {
        byte = cursor_read_uint(cursor, 1);
        value += (byte & 0x7f) * weight;
        weight <<= 7;
    } while (byte & 0x80);
    return is_signed && byte & 0x40 ? value - weight : value;
}

/* Returns the program that follows the header; an empty one if the header makes no sense. */
static struct cursor read_header(struct line_machine *machine, struct cursor *section)
{
    uint64_t size = cursor_read_uint(section, 4);
    bool is_dwarf64 = size == UINT32_MAX;
    size_t offset_bytes = is_dwarf64 ? 8 : 4;
    struct cursor unit =
        cursor_read_nested(section, is_dwarf64 ? cursor_read_uint(section, 8) : size, 1);
    uint64_t version = cursor_read_uint(&unit, 2);
    skip_bytes(&unit, version >= 5 ? 2 : 0); /* the sizes of addresses and segments */
    struct cursor header = cursor_read_nested(&unit, cursor_read_uint(&unit, offset_bytes), 1);
    machine->instruction_bytes = cursor_read_uint(&header, 1);
    skip_bytes(&header, version >= 4 ? 2 : 1); /* operations per instruction, default_is_stmt */
    /* line_base is a signed byte. */
    machine->line_base = (int64_t)(cursor_read_uint(&header, 1) ^ 0x80) - 0x80;
    machine->line_range = cursor_read_uint(&header, 1);
    machine->opcode_base = cursor_read_uint(&header, 1);
    machine->operand_counts = cursor_read_items(&header, machine->opcode_base - 1, 1);
    if (header.overran || !machine->line_range || version < 2 || version > 5)
        unit.remaining.size = 0;
    return unit;
}

static void advance(struct line_machine *machine, uint64_t instructions)
{
    machine->row.address += instructions * machine->instruction_bytes;
}

static void end_sequence(struct line_machine *machine)
{
    struct line_table *table = &machine->table;
    size_t first = machine->first_row;
    if (first < table->rows.count)
        array_push(&table->sequences,
                   (struct line_sequence){table->rows.items[first].address, machine->row.address,
                                          first, table->rows.count - first});
    machine->first_row = table->rows.count;
    machine->row = initial_row;
}

static void run_extended(struct line_machine *machine, struct cursor operation)
{
    uint64_t opcode = cursor_read_uint(&operation, 1);
    if (opcode == DW_LNE_end_sequence)
        end_sequence(machine);
    else if (opcode == DW_LNE_set_address)
        machine->row.address = cursor_read_uint(&operation, operation.remaining.size);
}

static void run_standard(struct line_machine *machine, uint64_t opcode, struct cursor *program)
{
    switch (opcode) {
    case DW_LNS_copy:
        array_push(&machine->table.rows, machine->row);
        break;
    case DW_LNS_advance_pc:
        advance(machine, read_leb128(program, false));
        break;
    case DW_LNS_advance_line:
        machine->row.line += (uint32_t)read_leb128(program, true);
        break;
    case DW_LNS_set_file:
        machine->row.file = (uint32_t)read_leb128(program, false);
        break;
    case DW_LNS_const_add_pc:
        advance(machine, (UINT8_MAX - machine->opcode_base) / machine->line_range);
        break;
    case DW_LNS_fixed_advance_pc:
        machine->row.address += cursor_read_uint(program, 2);
        break;
    default: /* the opcode sets nothing that is needed here, so its operands are skipped */
        for (unsigned left = machine->operand_counts.at[opcode - 1]; left; left--)
            read_leb128(program, false);
    }
}

static void run_special(struct line_machine *machine, uint64_t adjusted_opcode)
{
    advance(machine, adjusted_opcode / machine->line_range);
    machine->row.line +=
        (uint32_t)(machine->line_base + (int64_t)(adjusted_opcode % machine->line_range));
    array_push(&machine->table.rows, machine->row);
}

struct line_table line_table_decode(struct bytes section, uint64_t offset, enum byte_order order)
{
    struct line_machine machine = {.row = initial_row};
    struct cursor cursor = {section, order, false};
    skip_bytes(&cursor, offset);
    for (struct cursor program = read_header(&machine, &cursor); program.remaining.size;) {
        uint64_t opcode = cursor_read_uint(&program, 1);
        if (opcode >= machine.opcode_base)
            run_special(&machine, opcode - machine.opcode_base);
        else if (opcode)
            run_standard(&machine, opcode, &program);
        else
            run_extended(&machine, cursor_read_nested(&program, read_leb128(&program, false), 1));
    }
    return machine.table;
}

void line_table_free(struct line_table *table)
{
    array_free(&table->rows);
    array_free(&table->sequences);
}
