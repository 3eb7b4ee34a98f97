/* Disassembles machine code by running objdump. */
#pragma once

#include "base/array.h"
#include "base/names.h"
#include "base/progress.h"

struct address_range {
    uint64_t start, end;
};

/* One machine instruction as objdump prints it. (A `struct instruction` is an address that was
 * measured.) */
struct operation {
    uint64_t address;
    const char *text; /* each run of blanks is reduced to one space */
};

/* A zeroed disassembly is empty. */
struct disassembly {
    ARRAY(struct operation) operations; /* in ascending order of address */
    struct names texts;
};

/* Disassembles a range and appends its operations. Ranges must be read in ascending order. If the
 * user stops the work, the meter's error is set; if objdump yields no code, `why_not` says why. */
void objdump_read(struct disassembly *disassembly, const char *path, struct address_range range,
                  struct progress_meter *meter, struct error *why_not);
void disassembly_free(struct disassembly *disassembly);

/* Returns the index of the first operation at or above an address, or the number of operations if
 * there is none. */
size_t disassembly_find(const struct disassembly *disassembly, uint64_t address);
