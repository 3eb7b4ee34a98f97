#include "symbols/binary.h"

#include "base/input.h"
#include "base/memory.h"
#include "symbols/debug_files.h"
#include "symbols/elf_files.h"
#include "symbols/elf_symbols.h"
#include "symbols/executable.h"
#include "symbols/frame_rules.h"
#include "symbols/inlines.h"
#include "symbols/lines.h"

#include <link.h>
#include <linux/memfd.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

struct binary {
    struct executable executable;
    struct names *file_names;
    ARRAY(GElf_Phdr) segments; /* the executable ones */
    struct symbols symbols;
    struct lines *lines;
    struct inlines *inlines;
    struct frame_tables frame_tables;
    bool is_vdso, symbols_read, lines_were_tried;
};

/* Tells from its first bytes whether a file is ELF. A recording may name any file, and a large one
 * must not be read in vain. */
static bool is_elf_file(const char *path)
{
    struct stat status;
    elf_version(EV_CURRENT);
    Elf *elf = stat(path, &status) == 0 && status.st_size ? elf_file_map(path) : NULL;
    elf_end(elf);
    return elf != NULL;
}

struct binary *binary_open(const char *path, const char *debug_path, struct names *file_names)
{
    if (!is_elf_file(path))
        return NULL;
    struct binary *binary = allocate(1, sizeof *binary);
    struct error error = {0};
    struct input input = input_for_path(path, &error, NULL);
    bool opened = executable_open(&binary->executable, &input);
    input_close(&input);
    if (!opened) {
        binary_close(binary);
        return NULL;
    }
    binary->file_names = file_names;
    if (debug_path)
        debug_file_try(&binary->executable, debug_path);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(binary->executable.files->program, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
            array_push(&binary->segments, segment);
    return binary;
}

struct binary *binary_open_vdso(struct names *file_names)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): getauxval returns the address as an integer */
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);
    int file = header ? (int)syscall(SYS_memfd_create, "vdso", MFD_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    /* The section headers are the last part of the image. */
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    char *path = format_text("/proc/self/fd/%d", file);
    struct binary *binary =
        write(file, header, size) == (ssize_t)size ? binary_open(path, NULL, file_names) : NULL;
    if (binary)
        binary->is_vdso = true;
    free(path);
    close(file);
    return binary;
}

void binary_close(struct binary *binary)
{
    frame_tables_close(&binary->frame_tables);
    if (binary->lines) {
        inlines_close(binary->inlines);
        lines_close(binary->lines);
    }
    symbols_free(&binary->symbols);
    array_free(&binary->segments);
    executable_close(&binary->executable);
    free(binary);
}

void binary_set_root(struct binary *binary, const char *root)
{
    binary->executable.root = root;
}

const char *binary_debug_path(const struct binary *binary)
{
    return binary->executable.files->debug_path;
}

const char *binary_debug_problem(const struct binary *binary)
{
    return binary->executable.debug_problem;
}

const char *binary_path(const struct binary *binary)
{
    return binary->is_vdso ? NULL : binary->executable.path;
}

struct bytes binary_build_id(struct binary *binary)
{
    return elf_file_build_id(binary->executable.files->program);
}

uint64_t binary_offset_to_address(const struct binary *binary, uint64_t offset)
{
    array_each (segment, &binary->segments)
        if (offset - segment->p_offset < segment->p_filesz)
            return offset - segment->p_offset + segment->p_vaddr;
    return NO_ADDRESS;
}

const struct symbols *binary_symbols(struct binary *binary)
{
    if (!binary->symbols_read)
        executable_read_sampled_symbols(&binary->executable, &binary->symbols);
    binary->symbols_read = true;
    return &binary->symbols;
}

bool binary_has_lines(struct binary *binary)
{
    if (!binary->lines_were_tried) {
        binary->lines = lines_open(&binary->executable, binary->file_names);
        binary->inlines = binary->lines ? inlines_open(&binary->executable, binary->lines) : NULL;
    }
    binary->lines_were_tried = true;
    return binary->lines != NULL;
}

void binary_frames_at(struct binary *binary, uint64_t address, binary_frame_list *frames)
{
    frames->count = 0;
    if (binary_has_lines(binary))
        inlines_at(binary->inlines, address, frames);
    if (!frames->count)
        array_push(frames, (struct binary_frame){0});
    if (binary->lines) {
        struct source_line line = lines_at(binary->lines, address);
        frames->items->place = (struct source_place){line.file, line.line};
    }
    const struct symbol *symbol = symbols_at(binary_symbols(binary), address);
    struct binary_frame *outermost = &array_last(frames);
    if (symbol)
        outermost->name = symbol->name;
    if (!outermost->definition.file)
        outermost->definition = (struct source_place){outermost->place.file, 0};
}

const struct frame_rules *binary_rules_at(struct binary *binary, uint64_t address)
{
    return frame_rules_at(&binary->frame_tables, &binary->executable, address);
}

/* Returns the last function start at or before an address, or NO_ADDRESS. The index in
 * .eh_frame_hdr has a pair of 32-bit offsets for each function, in ascending order. The first of a
 * pair is where the function starts, relative to `base`. */
static uint64_t search_frame_index(struct bytes index, uint64_t base, enum byte_order order,
                                   uint64_t address)
{
    enum { COUNT_OFFSET = 8, PAIRS_OFFSET = 12, FIELD_BYTES = 4, PAIR_BYTES = 8 };
    static const char usual_encoding[] = "\x01\x1b\x03\x3b"; /* version 1; sdata4 and udata4 */
    if (index.size < PAIRS_OFFSET || !bytes_start_with(index, usual_encoding))
        return NO_ADDRESS;
    uint64_t end = read_unsigned(index.at + COUNT_OFFSET, FIELD_BYTES, order);
    if (!bytes_in_bounds(index, PAIRS_OFFSET, end, PAIR_BYTES))
        return NO_ADDRESS;
    uint64_t found = NO_ADDRESS;
    for (uint64_t first = 0; first < end;) {
        uint64_t middle = first + (end - first) / 2;
        int32_t offset = (int32_t)read_unsigned(index.at + PAIRS_OFFSET + middle * PAIR_BYTES,
                                                FIELD_BYTES, order);
        if (base + (uint64_t)offset > address) {
            end = middle;
        } else {
            found = base + (uint64_t)offset;
            first = middle + 1;
        }
    }
    return found;
}

uint64_t binary_function_start(struct binary *binary, uint64_t address)
{
    Elf *elf = binary->executable.files->program;
    struct bytes file = elf_file_bytes(elf);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_GNU_EH_FRAME &&
            bytes_in_bounds(file, segment.p_offset, segment.p_filesz, 1))
            return search_frame_index((struct bytes){file.at + segment.p_offset, segment.p_filesz},
                                      segment.p_vaddr, binary->executable.order, address);
    return NO_ADDRESS;
}

struct bytes binary_code_at(const struct binary *binary, uint64_t address)
{
    const struct section *section = executable_section(&binary->executable, address);
    if (!section || !section->bytes)
        return (struct bytes){0};
    return (struct bytes){section->bytes + (address - section->start), section->end - address};
}
