#include "symbols/plt.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/names.h"
#include "symbols/elf_files.h"

#include <stdlib.h>
#include <string.h>

struct relocation {
    uint64_t got_slot;
    const char *name;
};

typedef ARRAY(struct relocation) relocation_list;

static Elf_Scn *section_named(Elf *elf, const char *name, GElf_Shdr *header)
{
    Elf_Scn *section = elf_file_section(elf, name);
    return gelf_getshdr(section, header) ? section : NULL;
}

static bool read_relocation(Elf_Data *data, int number, GElf_Rela *relocation)
{
    GElf_Rel plain;
    if (!gelf_getrel(data, number, &plain))
        return gelf_getrela(data, number, relocation) != NULL;
    *relocation = (GElf_Rela){plain.r_offset, plain.r_info, 0};
    return true;
}

static int by_slot(const void *left, const void *right)
{
    return COMPARE(((const struct relocation *)left)->got_slot,
                   ((const struct relocation *)right)->got_slot);
}

/* Returns the relocations sorted by their slots in the GOT, which is also the order of the
 * stubs. */
static relocation_list read_relocations(Elf *elf)
{
    relocation_list list = {0};
    GElf_Shdr header, table_header = {0};
    Elf_Scn *section = section_named(elf, ".rela.plt", &header);
    if (!section && !(section = section_named(elf, ".rel.plt", &header)))
        return list;
    Elf_Scn *table = elf_getscn(elf, header.sh_link);
    gelf_getshdr(table, &table_header);
    GElf_Rela relocation;
    for (int i = 0; read_relocation(elf_getdata(section, NULL), i, &relocation); i++) {
        GElf_Sym symbol;
        int number = (int)GELF_R_SYM(relocation.r_info);
        const char *name = number && gelf_getsym(elf_getdata(table, NULL), number, &symbol)
                               ? elf_strptr(elf, table_header.sh_link, symbol.st_name)
                               : NULL;
        array_push(&list, (struct relocation){relocation.r_offset, name ? name : ""});
    }
    array_sort(&list, by_slot);
    return list;
}

struct stubs {
    uint64_t start, end, stub_size;
};

/* Returns where the stubs lie, after the PLT's header. Returns all zeros if there is no PLT, or if
 * its layout on the executable's machine is not known. */
static struct stubs find_stubs(const struct executable *executable, size_t stub_count)
{
    enum { STUB_BYTES = 16, AARCH64_HEADER_BYTES = 32, ARM_HEADER_BYTES = 20, ARM_STUB_BYTES = 12 };
    Elf *elf = executable->files->program;
    GElf_Shdr header;
    GElf_Ehdr file_header;
    bool has_plt_sec = section_named(elf, ".plt.sec", &header) != NULL;
    if (!stub_count || !gelf_getehdr(elf, &file_header) ||
        (!has_plt_sec && !section_named(elf, ".plt", &header)))
        return (struct stubs){0};
    uint64_t start = header.sh_addr;
    uint64_t end = start + header.sh_size;
    /* The header serves lazy binding, so neither .plt.sec nor a static x86 program has one. */
    if (has_plt_sec || (executable->is_x86 && !section_named(elf, ".dynamic", &(GElf_Shdr){0})))
        return (struct stubs){start, end, has_plt_sec ? STUB_BYTES : header.sh_size / stub_count};
    if (executable->is_arm32)
        return (struct stubs){start + ARM_HEADER_BYTES, end, ARM_STUB_BYTES};
    if (executable->is_x86 || file_header.e_machine == EM_AARCH64)
        return (struct stubs){start + (executable->is_x86 ? STUB_BYTES : AARCH64_HEADER_BYTES), end,
                              STUB_BYTES};
    return (struct stubs){0};
}

void plt_add_entries(const struct executable *executable, entry_list *entries,
                     struct symbols *symbols)
{
    relocation_list relocations = read_relocations(executable->files->program);
    struct stubs stubs = find_stubs(executable, relocations.count);
    for (size_t i = 0; i < relocations.count && stubs.start + i * stubs.stub_size < stubs.end;
         i++) {
        char *name = format_text("%s@plt", relocations.items[i].name);
        entries_add(entries, symbols,
                    (struct entry){stubs.start + i * stubs.stub_size, stubs.stub_size, stubs.end,
                                   .kind = ENTRY_FUNCTION},
                    name, strlen(name));
        free(name);
    }
    array_free(&relocations);
}
