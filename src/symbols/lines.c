#include "symbols/lines.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/path.h"
#include "base/scan.h"
#include "symbols/debug_files.h"
#include "symbols/elf_files.h"
#include "symbols/line_table.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>
#include <stdlib.h>
#include <string.h>

/* The ranges are read from the units themselves, since Clang writes no .debug_aranges. */
struct unit_range {
    uint64_t start, end;
    Dwarf_Die unit;
};

struct lines {
    const struct executable *executable;
    Dwarf *dwarf;
    struct bytes section;            /* .debug_line */
    ARRAY(struct unit_range) ranges; /* ascending */
    ARRAY(struct line_table) tables; /* with only the sequences of real code, ascending */
    struct map table_by_offset;
    struct names *file_names;
    struct map files; /* by the address of libdw's string */
};

/* Code that the linker discarded keeps its ranges and rows, but at addresses outside the code. */
static bool is_real_code(const struct lines *lines, uint64_t start, uint64_t end)
{
    return start < end && executable_section(lines->executable, start);
}

static int by_sequence_start(const void *left, const void *right)
{
    const struct line_sequence *a = left;
    const struct line_sequence *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->first_row, b->first_row);
}

static struct line_table decode_real_code(const struct lines *lines, uint64_t offset)
{
    struct line_table table = line_table_decode(lines->section, offset, lines->executable->order);
    size_t kept = 0;
    array_each (sequence, &table.sequences)
        if (is_real_code(lines, sequence->start, sequence->end))
            table.sequences.items[kept++] = *sequence;
    table.sequences.count = kept;
    array_sort(&table.sequences, by_sequence_start);
    return table;
}

static struct line_table unit_line_table(struct lines *lines, Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    Dwarf_Word offset;
    if (dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset) != 0)
        return (struct line_table){0};
    uint32_t at = map_get(&lines->table_by_offset, offset);
    if (at != NO_ID)
        return lines->tables.items[at];
    struct line_table table = decode_real_code(lines, offset);
    map_put(&lines->table_by_offset, offset, (uint32_t)lines->tables.count);
    array_push(&lines->tables, table);
    return table;
}

static void add_unit(struct lines *lines, Dwarf_Die unit)
{
    Dwarf_Addr base, start, end;
    ptrdiff_t next = dwarf_ranges(&unit, 0, &base, &start, &end);
    /* A unit without address ranges covers the extent of its line table. */
    struct line_table table = next > 0 ? (struct line_table){0} : unit_line_table(lines, &unit);
    if (table.sequences.count)
        array_push(&lines->ranges, (struct unit_range){table.sequences.items->start,
                                                       array_last(&table.sequences).end, unit});
    for (; next > 0; next = dwarf_ranges(&unit, next, &base, &start, &end))
        if (is_real_code(lines, start, end))
            array_push(&lines->ranges, (struct unit_range){start, end, unit});
}

static int by_start(const void *left, const void *right)
{
    const struct unit_range *a = left;
    const struct unit_range *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->end, b->end);
}

static struct lines *open_lines_in(Elf *elf, struct executable *executable, struct names *names)
{
    struct lines *lines = allocate(1, sizeof *lines);
    lines->executable = executable;
    lines->dwarf = debug_file_dwarf(executable, elf);
    lines->section = elf_file_contents(elf_file_debug_section(elf, "line"));
    lines->file_names = names;
    uint8_t type;
    Dwarf_Die unit;
    for (Dwarf_CU *at = NULL; lines->section.size && dwarf_get_units(lines->dwarf, at, &at, NULL,
                                                                     &type, &unit, NULL) == 0;)
        if (type == DW_UT_compile || type == DW_UT_skeleton)
            add_unit(lines, unit);
    array_sort(&lines->ranges, by_start);
    if (lines->ranges.count)
        return lines;
    lines_close(lines);
    return NULL;
}

struct lines *lines_open(struct executable *executable, struct names *file_names)
{
    struct lines *lines = open_lines_in(executable->files->program, executable, file_names);
    return lines ? lines : open_lines_in(debug_file(executable), executable, file_names);
}

static bool is_packed_with_zstd(Elf *elf)
{
    enum { ZSTD = 2 }; /* ELFCOMPRESS_ZSTD, which older headers lack */
    static const char *const needed[] = {"info", "abbrev", "line", "str", "line_str"};
    GElf_Chdr header;
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (gelf_getchdr(elf_file_debug_section(elf, needed[i]), &header) && header.ch_type == ZSTD)
            return true;
    return false;
}

const char *lines_missing_advice(struct executable *executable)
{
    Elf *program = executable->files->program;
    Elf *debug = debug_file(executable);
    GElf_Word checksum;
    if (is_packed_with_zstd(program) || is_packed_with_zstd(debug))
        return "this elfutils cannot unpack zstd; run objcopy --decompress-debug-sections";
    if (!debug && dwelf_elf_gnu_debuglink(program, &checksum))
        return "put the separate debug file of this build beside it";
    return "compile with -g";
}

void lines_close(struct lines *lines)
{
    dwarf_end(lines->dwarf);
    array_free(&lines->ranges);
    array_each (table, &lines->tables)
        line_table_free(table);
    array_free(&lines->tables);
    map_free(&lines->table_by_offset);
    map_free(&lines->files);
    free(lines);
}

/* Drops "." and "name/..", so that a header has one name however it was included. */
static void normalize_path(char *path)
{
    char *kept_end = path + (*path == '/'); /* the part before this cannot be dropped */
    char *end = kept_end;
    for (const char *component = kept_end; *component;) {
        size_t size = strcspn(component, "/");
        size += component[size] == '/';
        bool is_dot_dot = starts_with(component, "../");
        if (is_dot_dot && end > kept_end) {
            for (end--; end > kept_end && end[-1] != '/';)
                end--;
        } else if (*component != '/' && !starts_with(component, "./")) {
            end = (char *)memmove(end, component, size) + size;
            kept_end = is_dot_dot ? end : kept_end;
        }
        component += size;
    }
    *end = '\0';
}

name_id lines_file(struct lines *lines, Dwarf_Die *unit, uint32_t number)
{
    Dwarf_Files *files;
    const char *name = dwarf_getsrcfiles(unit, &files, NULL) == 0
                           ? dwarf_filesrc(files, number, NULL, NULL)
                           : NULL;
    name_id file = name ? map_get(&lines->files, (uintptr_t)name) : NO_NAME;
    if (!name || file != NO_ID)
        return file;

    Dwarf_Attribute attribute;
    const char *directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    const char *rest = name;
    bool needs_no_prefix =
        !directory || !*directory || (scan_literal(&rest, directory) && *rest == '/');
    char *path = path_join(needs_no_prefix ? "." : directory, name);
    normalize_path(path);
    file = names_add(lines->file_names, path, strlen(path));
    map_put(&lines->files, (uintptr_t)name, file);
    free(path);
    return file;
}

static struct source_line line_in_sequence(struct lines *lines, Dwarf_Die *unit,
                                           const struct line_table *table,
                                           const struct line_sequence *sequence, uint64_t address)
{
    const struct line_row *rows = table->rows.items + sequence->first_row;
    size_t after = 1; /* the first row is at the sequence's start */
    for (size_t count = sequence->row_count - 1; count; count /= 2)
        after += rows[after + count / 2].address <= address ? (count + 1) / 2 : 0;
    const struct line_row *row = &rows[after - 1];
    return (struct source_line){true, lines_file(lines, unit, row->file),
                                row->line <= INT32_MAX ? row->line : 0,
                                after < sequence->row_count ? rows[after].address : sequence->end};
}

static struct source_line line_in_range(struct lines *lines, struct unit_range *range,
                                        uint64_t address)
{
    struct line_table table = unit_line_table(lines, &range->unit);
    const struct line_sequence *sequences = table.sequences.items;
    size_t after = 0;
    for (size_t count = table.sequences.count; count; count /= 2)
        after += sequences[after + count / 2].start <= address ? (count + 1) / 2 : 0;

    struct source_line found = {.end = range->end};
    if (after && address < sequences[after - 1].end)
        found = line_in_sequence(lines, &range->unit, &table, &sequences[after - 1], address);
    if (after < table.sequences.count && sequences[after].start < found.end)
        found.end = sequences[after].start;
    if (range->end < found.end)
        found.end = range->end;
    return found;
}

/* The position of the first range that starts after an address. */
static size_t first_range_after(const struct lines *lines, uint64_t address)
{
    size_t after = 0;
    for (size_t count = lines->ranges.count; count; count /= 2)
        after += lines->ranges.items[after + count / 2].start <= address ? (count + 1) / 2 : 0;
    return after;
}

Dwarf_Die *lines_unit_at(struct lines *lines, uint64_t address)
{
    size_t after = first_range_after(lines, address);
    struct unit_range *range = after ? &lines->ranges.items[after - 1] : NULL;
    return range && address < range->end ? &range->unit : NULL;
}

struct source_line lines_at(struct lines *lines, uint64_t address)
{
    struct unit_range *ranges = lines->ranges.items;
    size_t after = first_range_after(lines, address);
    if (after && address < ranges[after - 1].end)
        return line_in_range(lines, &ranges[after - 1], address);
    return (struct source_line){.end =
                                    after < lines->ranges.count ? ranges[after].start : NO_ADDRESS};
}
