/* Finds the separate files that hold a program's symbols and DWARF. Only local files are tried. */
#pragma once

#include "symbols/executable.h"

#include <elfutils/libdw.h>

/* The separate debug file that belongs to the executable, or NULL. */
Elf *debug_file(struct executable *executable);
/* Uses this file as the debug file, if it has the executable's build id. */
void debug_file_try(struct executable *executable, const char *path);

/* The symbols that a stripped file keeps in .gnu_debugdata, or NULL. */
Elf *debug_file_embedded(struct executable *executable);

/* Opens the DWARF of `elf`, which is the program or its debug file, and attaches dwz's shared file.
 * Returns NULL if there is no DWARF. The caller calls dwarf_end. */
Dwarf *debug_file_dwarf(struct executable *executable, Elf *elf);

/* For a unit compiled with -gsplit-dwarf, returns its full version from the .dwo or .dwp file. Any
 * other unit is returned as it is. */
Dwarf_Die debug_file_unit(struct executable *executable, Dwarf_Die unit);
