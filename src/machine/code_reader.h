/* Disassembles the code around a profile's instructions, from the binary that holds them. */
#pragma once

#include "machine/objdump.h"
#include "model/instructions.h"
#include "symbols/binary.h"

struct code_reader {
    const struct profile *profile;
    uint32_t file;         /* an index into the profile's code files */
    struct binary *binary; /* NULL if its symbols and lines cannot be read */
    struct disassembly disassembly;
    struct error why_not; /* why there is no disassembly */
};

void code_reader_open(struct code_reader *reader, const struct profile *profile, uint32_t file);
void code_reader_close(struct code_reader *reader);

/* Returns the address range of the symbol that contains an instruction. Without a symbol whose end
 * is known, it returns a few bytes starting at the instruction. */
struct address_range code_reader_symbol_range(const struct code_reader *reader,
                                              const struct instruction *instruction);

/* How much to disassemble: each symbol that contains one of the instructions, either in full or at
 * least from its start up to that instruction. */
enum code_extent { WHOLE_SYMBOLS, UP_TO_INSTRUCTIONS };

/* Disassembles the code around `instructions`, replacing the previous disassembly. Returns false
 * only if the user stops the work; if the code cannot be read, `why_not` says why. */
bool code_reader_read(struct code_reader *reader, const id_list *instructions,
                      enum code_extent extent, const struct progress *progress,
                      struct error *error);

/* The disassembled operations that start at a measured instruction's address, or within its
 * histogram bin. The span is empty if none does, as when the address lies inside an operation. */
struct operation_span {
    size_t first, end; /* indices into the disassembly's `operations` */
};

struct operation_span code_reader_span(const struct code_reader *reader,
                                       const struct instruction *instruction);
