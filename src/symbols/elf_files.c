#include "symbols/elf_files.h"

#include "base/path.h"
#include "base/scan.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <unistd.h>

Elf *elf_file_map(const char *path)
{
    int file = path_is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    /* After ELF_C_FDREAD, libelf no longer needs the descriptor. */
    if (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0) {
        elf_end(elf);
        elf = NULL;
    }
    close(file);
    return elf;
}

struct bytes elf_file_build_id(Elf *elf)
{
    const void *id = NULL;
    ssize_t size = dwelf_elf_gnu_build_id(elf, &id);
    return (struct bytes){id, size > 0 ? (size_t)size : 0};
}

struct bytes elf_file_bytes(Elf *elf)
{
    size_t size = 0;
    const char *start = elf_rawfile(elf, &size);
    return (struct bytes){(const unsigned char *)start, size};
}

const char *elf_file_section_name(Elf *elf, const GElf_Shdr *header)
{
    size_t strings;
    const char *name =
        elf_getshdrstrndx(elf, &strings) == 0 ? elf_strptr(elf, strings, header->sh_name) : NULL;
    return name ? name : "";
}

Elf_Scn *elf_file_section(Elf *elf, const char *name)
{
    GElf_Shdr header;
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each));)
        if (gelf_getshdr(each, &header) && strcmp(elf_file_section_name(elf, &header), name) == 0)
            return each;
    return NULL;
}

Elf_Scn *elf_file_debug_section(Elf *elf, const char *name)
{
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each));) {
        GElf_Shdr header;
        const char *rest = gelf_getshdr(each, &header) ? elf_file_section_name(elf, &header) : "";
        if ((scan_literal(&rest, ".debug_") || scan_literal(&rest, ".zdebug_")) &&
            strcmp(rest, name) == 0)
            return each;
    }
    return NULL;
}

struct bytes elf_file_contents(Elf_Scn *section)
{
    const Elf_Data *data = elf_getdata(section, NULL);
    return data && data->d_buf ? (struct bytes){data->d_buf, data->d_size} : (struct bytes){0};
}
