#include "symbols/executable.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/watch.h"
#include "symbols/elf_files.h"

#include <stdlib.h>

const char *const why_no_elf_support = NULL;

/* Maps the file if it can. Otherwise, as with a pipe or a compressed file, it reads a copy. */
static void open_elf(struct elf_files *files, struct input *input)
{
    elf_version(EV_CURRENT);
    if (input_open(input) && input->is_regular_file) {
        input_close(input); /* the process may be at its limit of open files */
        watch_add(&files->watch, input->path, WATCH_MAPPED);
        files->program = elf_file_map(input->path);
    }
    if (files->program)
        return;
    struct bytes all = input_read_all(input);
    files->unpacked = duplicate(all.at, all.size, 1);
    files->program = elf_memory(files->unpacked, all.size);
}

static int by_start(const void *left, const void *right)
{
    const struct section *a = left;
    const struct section *b = right;
    return COMPARE(a->start, b->start);
}

static void list_code_sections(struct executable *executable, Elf *elf)
{
    struct bytes file = elf_file_bytes(elf);
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each));) {
        GElf_Shdr header;
        if (!gelf_getshdr(each, &header) || !(header.sh_flags & SHF_EXECINSTR) ||
            header.sh_addr + header.sh_size <= header.sh_addr) /* empty, or wraps around */
            continue;
        bool is_stored = header.sh_type != SHT_NOBITS &&
                         bytes_in_bounds(file, header.sh_offset, header.sh_size, 1);
        array_push(&executable->code,
                   (struct section){header.sh_addr, header.sh_addr + header.sh_size,
                                    elf_file_section_name(elf, &header),
                                    is_stored ? file.at + header.sh_offset : NULL});
    }
    array_sort(&executable->code, by_start);
}

static bool has_interpreter(Elf *elf)
{
    GElf_Phdr header;
    for (int i = 0; gelf_getphdr(elf, i, &header); i++)
        if (header.p_type == PT_INTERP)
            return true;
    return false;
}

bool executable_open(struct executable *executable, struct input *input)
{
    *executable = (struct executable){.path = format_text("%s", input->name),
                                      .files = allocate(1, sizeof(struct elf_files))};
    open_elf(executable->files, input);
    Elf *elf = executable->files->program;
    GElf_Ehdr header;
    if (failed(input->error) || !gelf_getehdr(elf, &header))
        return fail(input->error, "%s: the ELF header is truncated or damaged", input->name);
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return fail(input->error, "%s: %s, not a linked executable", input->name,
                    header.e_type == ET_CORE ? "a core dump" : "an object file");
    struct bytes file = elf_file_bytes(elf);
    if (!bytes_in_bounds(file, header.e_shoff, header.e_shnum, header.e_shentsize))
        return fail_at_byte(input->error, input->name, file.size,
                            "truncated: the executable ends before its table of sections");

    executable->address_bytes = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    executable->order = header.e_ident[EI_DATA] == ELFDATA2MSB ? ENDIAN_BIG : ENDIAN_LITTLE;
    executable->entry = header.e_entry;
    executable->is_x86 = header.e_machine == EM_386 || header.e_machine == EM_X86_64;
    executable->is_arm32 = header.e_machine == EM_ARM;
    executable->is_pie = header.e_type == ET_DYN;
    executable->is_dynamic = has_interpreter(elf);
    list_code_sections(executable, elf);
    return true;
}

void executable_close(struct executable *executable)
{
    if (executable->files) {
        elf_end(executable->files->program);
        elf_end(executable->files->debug);
        elf_end(executable->files->embedded);
        dwarf_end(executable->files->supplement_dwarf);
        elf_end(executable->files->supplement);
        free(executable->files->embedded_bytes);
        free(executable->files->debug_path);
        free(executable->files->unpacked);
        watch_free(&executable->files->watch);
    }
    free(executable->files);
    free(executable->path);
    free(executable->debug_problem);
    array_free(&executable->code);
    *executable = (struct executable){0};
}

bool executable_is_unchanged(const struct executable *executable, struct error *error)
{
    return !executable->files || watch_check(&executable->files->watch, error);
}

bool executable_is_same_build(const struct executable *a, const struct executable *b)
{
    Elf *one = a->files->program;
    Elf *other = b->files->program;
    return same_nonempty_bytes(elf_file_build_id(one), elf_file_build_id(other)) ||
           same_nonempty_bytes(elf_file_bytes(one), elf_file_bytes(other));
}
