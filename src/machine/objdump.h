/* Disassembling, by running objdump. */
#pragma once

#include "base/array.h"
#include "base/names.h"
#include "base/progress.h"

struct address_range {
    uint64_t start, end;
};

struct operation {
    uint64_t address;
    const char *text; /* with single blanks */
};

/* A zeroed one is empty. */
struct disassembly {
    ARRAY(struct operation) operations; /* ascending */
    struct names texts;
};

/* Appends a range that lies above all that is there. A stop is left in the meter's error, and the
 * reason why objdump gave nothing in `why_not`. */
void objdump_read(struct disassembly *disassembly, const char *path, struct address_range range,
                  struct progress_meter *meter, struct error *why_not);
void disassembly_free(struct disassembly *disassembly);

/* The position of the first operation at or above an address, or their count. */
size_t disassembly_find(const struct disassembly *disassembly, uint64_t address);
