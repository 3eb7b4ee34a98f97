/* From an address to its source line, by DWARF. A unit's table is decoded when first asked for. */
#pragma once

#include "symbols/executable.h"

struct source_line {
    bool is_covered; /* a line table covers the address */
    name_id file;    /* with its directory */
    uint32_t line;
    uint64_t end; /* the file and line stay the same up to this address */
};

/* Returns NULL if the executable has no line tables. `executable` and `file_names` must outlive the
 * result. */
struct lines *lines_open(struct executable *executable, struct names *file_names);
void lines_close(struct lines *lines);
/* After lines_open has failed, says what the user can do to get source lines. */
const char *lines_missing_advice(struct executable *executable);

/* Returns the source line of an address. If several rows have one address, the last is used, so
 * inlined code gets its own line and not its caller's. */
struct source_line lines_at(struct lines *lines, uint64_t address);

#ifdef HAVE_ELFUTILS
#include <elfutils/libdw.h>

/* The compilation unit that covers an address, or NULL. */
Dwarf_Die *lines_unit_at(struct lines *lines, uint64_t address);
/* Returns the file that has this number in a unit, under the same name that lines_at gives it. */
name_id lines_file(struct lines *lines, Dwarf_Die *unit, uint32_t number);
#endif
