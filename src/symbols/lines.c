#include "symbols/lines.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/path.h"
#include "base/scan.h"
#include "symbols/elf_files.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>
#include <string.h>

/* Clang writes no .debug_aranges, so the units themselves are asked what they cover. */
struct unit_range {
    uint64_t start, end;
    Dwarf_Die unit;
};

struct lines {
    Dwarf *dwarf;
    ARRAY(struct unit_range) ranges; /* ascending */
    struct names *file_names;
    struct map files; /* by the address of libdw's string */
};

struct rows {
    Dwarf_Lines *all;
    size_t count;
};

static struct rows rows_of(Dwarf_Die *unit)
{
    struct rows rows;
    return dwarf_getsrclines(unit, &rows.all, &rows.count) == 0 ? rows : (struct rows){0};
}

static uint64_t row_address(struct rows rows, size_t row)
{
    Dwarf_Addr address = 0;
    dwarf_lineaddr(dwarf_onesrcline(rows.all, row), &address);
    return address;
}

/* Code that the linker dropped keeps its ranges, moved to where no code is. */
static void add_range(struct lines *lines, const struct executable *executable,
                      struct unit_range range)
{
    if (range.start < range.end && executable_section(executable, range.start))
        array_push(&lines->ranges, range);
}

static void add_unit(struct lines *lines, const struct executable *executable, Dwarf_Die unit)
{
    Dwarf_Addr base, start, end;
    ptrdiff_t next = dwarf_ranges(&unit, 0, &base, &start, &end);
    struct rows rows = next > 0 ? (struct rows){0} : rows_of(&unit);
    if (rows.count)
        add_range(
            lines, executable,
            (struct unit_range){row_address(rows, 0), row_address(rows, rows.count - 1), unit});
    for (; next > 0; next = dwarf_ranges(&unit, next, &base, &start, &end))
        add_range(lines, executable, (struct unit_range){start, end, unit});
}

static int by_start(const void *left, const void *right)
{
    const struct unit_range *a = left;
    const struct unit_range *b = right;
    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(a->end, b->end);
}

static struct lines *lines_in(Elf *elf, const struct executable *executable, struct names *names)
{
    struct lines *lines = allocate(1, sizeof *lines);
    lines->dwarf = elf ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    lines->file_names = names;
    uint8_t type;
    Dwarf_Die unit;
    for (Dwarf_CU *at = NULL;
         dwarf_get_units(lines->dwarf, at, &at, NULL, &type, &unit, NULL) == 0;)
        if (type == DW_UT_compile || type == DW_UT_skeleton)
            add_unit(lines, executable, unit);
    array_sort(&lines->ranges, by_start);
    if (lines->ranges.count)
        return lines;
    lines_close(lines);
    return NULL;
}

struct lines *lines_open(struct executable *executable, struct names *file_names)
{
    struct lines *lines = lines_in(executable->files->program, executable, file_names);
    return lines ? lines : lines_in(elf_file_debug(executable), executable, file_names);
}

void lines_close(struct lines *lines)
{
    dwarf_end(lines->dwarf);
    array_free(&lines->ranges);
    map_free(&lines->files);
    free(lines);
}

/* Drops "." and "name/..", so that a header has one name however it was included. */
static void tidy_path(char *path)
{
    char *fixed = path + (*path == '/'); /* what lies before it cannot be dropped */
    char *end = fixed;
    for (const char *step = fixed; *step;) {
        size_t size = strcspn(step, "/");
        size += step[size] == '/';
        bool up = starts_with(step, "../");
        if (up && end > fixed) {
            for (end--; end > fixed && end[-1] != '/';)
                end--;
        } else if (*step != '/' && !starts_with(step, "./")) {
            end = (char *)memmove(end, step, size) + size;
            fixed = up ? end : fixed;
        }
        step += size;
    }
    *end = '\0';
}

static name_id file_of(struct lines *lines, Dwarf_Die *unit, Dwarf_Line *row)
{
    const char *name = dwarf_linesrc(row, NULL, NULL);
    name_id file = name ? map_get(&lines->files, (uintptr_t)name) : NO_NAME;
    if (!name || file != NO_ID)
        return file;

    Dwarf_Attribute attribute;
    const char *directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    const char *rest = name;
    bool whole = !directory || !*directory || (scan_literal(&rest, directory) && *rest == '/');
    char *path = path_join(whole ? "." : directory, name);
    tidy_path(path);
    file = names_add(lines->file_names, path, strlen(path));
    map_put(&lines->files, (uintptr_t)name, file);
    free(path);
    return file;
}

static struct source_line line_in_range(struct lines *lines, struct unit_range *range,
                                        uint64_t address)
{
    struct rows rows = rows_of(&range->unit);
    size_t after = 0;
    for (size_t count = rows.count; count; count /= 2)
        after += row_address(rows, after + count / 2) <= address ? (count + 1) / 2 : 0;

    struct source_line found = {.end = range->end};
    if (after < rows.count && row_address(rows, after) < found.end)
        found.end = row_address(rows, after);
    Dwarf_Line *row = after ? dwarf_onesrcline(rows.all, after - 1) : NULL;
    bool past_code;
    int line;
    if (dwarf_lineendsequence(row, &past_code) != 0 || past_code || dwarf_lineno(row, &line) != 0)
        return found;
    return (struct source_line){true, file_of(lines, &range->unit, row),
                                line > 0 ? (uint32_t)line : 0, found.end};
}

struct source_line lines_at(struct lines *lines, uint64_t address)
{
    struct unit_range *ranges = lines->ranges.items;
    size_t after = 0;
    for (size_t count = lines->ranges.count; count; count /= 2)
        after += ranges[after + count / 2].start <= address ? (count + 1) / 2 : 0;
    if (after && address < ranges[after - 1].end)
        return line_in_range(lines, &ranges[after - 1], address);
    return (struct source_line){.end =
                                    after < lines->ranges.count ? ranges[after].start : NO_ADDRESS};
}
