/* Decodes one unit's DWARF line table. libdw sorts all rows by address, which mixes the rows of
 * code that the linker discarded with the rest. This decoder keeps each sequence of rows
 * together. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"

/* A row applies from its address up to that of the next row. */
struct line_row {
    uint64_t address;
    uint32_t file, line; /* `file` is a number in the unit's table of files */
};

/* The rows of one contiguous range of code. */
struct line_sequence {
    uint64_t start, end;
    size_t first_row, row_count;
};

struct line_table {
    ARRAY(struct line_row) rows;
    ARRAY(struct line_sequence) sequences; /* in the order of the file */
};

/* Decodes the table at an offset in .debug_line. If it is damaged, the sequences before the damage
 * are returned. */
struct line_table line_table_decode(struct bytes section, uint64_t offset, enum byte_order order);
void line_table_free(struct line_table *table);
