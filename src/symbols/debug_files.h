/* Finds the separate files that hold a program's symbols and DWARF. Only local files are tried. */
#pragma once

#include "symbols/executable.h"

#include <elfutils/libdw.h>

/* The separate debug file that belongs to the executable, or NULL. */
Elf *debug_file(struct executable *executable);
/* Uses `path` as the debug file, unless the executable has one already or the builds differ. It
 * compares build ids, or the checksum in .gnu_debuglink if the executable has no build id. */
void debug_file_try(struct executable *executable, const char *path);

/* The symbols that a stripped file keeps in .gnu_debugdata, or NULL. */
Elf *debug_file_embedded(struct executable *executable);

/* Opens the DWARF of `elf`, which is the program or its debug file, and attaches dwz's shared file.
 * Returns NULL if there is no DWARF. The caller calls dwarf_end. */
Dwarf *debug_file_dwarf(struct executable *executable, Elf *elf);

/* For a unit compiled with -gsplit-dwarf, returns its full version from the .dwo or .dwp file. Any
 * other unit is returned unchanged. So is one whose file is missing, which sets `debug_problem`. */
Dwarf_Die debug_file_unit(struct executable *executable, Dwarf_Die unit);
