/* The files behind an executable, as libelf sees them. */
#pragma once

#include "base/watch.h"
#include "symbols/executable.h"

#include <elfutils/libdw.h>
#include <gelf.h>
#include <string.h>

struct elf_files {
    Elf *program;
    char *unpacked; /* the program's bytes, if they could not be mapped */
    Elf *debug;     /* the separate debug file, or NULL */
    char *debug_path;
    bool debug_was_searched;
    Elf *embedded; /* .gnu_debugdata */
    char *embedded_bytes;
    Elf *supplement; /* what dwz has moved out of the DWARF */
    Dwarf *supplement_dwarf;
    bool lacks_supplement; /* the DWARF needs a dwz file that is missing or unreadable */
    struct watch watch;
};

/* NULL unless the path is a regular ELF file. */
Elf *elf_file_map(const char *path);

/* Empty if the file has no build id. */
struct bytes elf_file_build_id(Elf *elf);
/* The whole file. */
struct bytes elf_file_bytes(Elf *elf);
const char *elf_file_section_name(Elf *elf, const GElf_Shdr *header);

Elf_Scn *elf_file_section(Elf *elf, const char *name);
/* The section .debug_NAME, also as .zdebug_NAME; or NULL. The file may be NULL too. */
Elf_Scn *elf_file_debug_section(Elf *elf, const char *name);
/* Empty if the section is NULL. A compressed debug section is returned decompressed only after
 * libdw has opened the file, and only if libdw supports its compression. */
struct bytes elf_file_contents(Elf_Scn *section);

static inline bool same_nonempty_bytes(struct bytes a, struct bytes b)
{
    return a.size && a.size == b.size && memcmp(a.at, b.at, a.size) == 0;
}
