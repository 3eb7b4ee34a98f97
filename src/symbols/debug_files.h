/* The files in which a program keeps its symbols and DWARF apart. Only local files are tried. */
#pragma once

#include "symbols/executable.h"

#include <elfutils/libdw.h>

/* The separate debug file that belongs to the executable, or NULL. */
Elf *debug_file(struct executable *executable);
/* Takes this one for it, if it has the executable's build id. */
void debug_file_offer(struct executable *executable, const char *path);

/* The symbols that a stripped file keeps in .gnu_debugdata, or NULL. */
Elf *debug_file_embedded(struct executable *executable);

/* The DWARF of the program or of its debug file, with what dwz has moved out of it; or NULL.
 * The caller ends it. */
Dwarf *debug_file_dwarf(struct executable *executable, Elf *elf);

/* A unit, or what -gsplit-dwarf has moved out of it. */
Dwarf_Die debug_file_unit(struct executable *executable, Dwarf_Die unit);
