/* Finds the separate files that hold a program's symbols and DWARF. Only local files are tried. */
#pragma once

#include "symbols/executable.h"

#include <elfutils/libdw.h>

/* The separate debug file that belongs to the executable, or NULL. */
Elf *debug_file(struct executable *executable);
/* Uses this file as the debug file, unless there is one already or this one is from another build.
 * The build id decides that, or without one the checksum in .gnu_debuglink. */
void debug_file_try(struct executable *executable, const char *path);

/* The symbols that a stripped file keeps in .gnu_debugdata, or NULL. */
Elf *debug_file_embedded(struct executable *executable);

/* Opens the DWARF of `elf`, which is the program or its debug file, and attaches dwz's shared file.
 * Returns NULL if there is no DWARF. The caller calls dwarf_end. */
Dwarf *debug_file_dwarf(struct executable *executable, Elf *elf);

/* For a unit compiled with -gsplit-dwarf, returns its full version from the .dwo or .dwp file. If
 * that file is not found, this notes the problem and returns the unit as it is, like any other
 * unit. */
Dwarf_Die debug_file_unit(struct executable *executable, Dwarf_Die unit);
