#include "load/gmon/program.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/error.h"
#include "symbols/symbols.h"

#include <inttypes.h>

enum { GLIBC_ROUNDING = 4, PAGE_BYTES = 4096 };
enum { X86_CALL = 0xe8, X86_CALL_BYTES = 5 }; /* the opcode and the size of a direct call */

void program_close(struct program *program)
{
    executable_close(&program->executable);
    symbols_free(&program->symbols);
    *program = (struct program){0};
}

static bool rounds_down_to(uint64_t address, uint64_t low)
{
    return address != NO_ADDRESS && address - address % GLIBC_ROUNDING == low;
}

/* glibc samples from the start of the executable; before 2.35, from its entry point. */
static bool is_glibc_low_pc(const struct program *program, uint64_t low)
{
    return rounds_down_to(symbols_address_of(&program->symbols, "__executable_start"), low) ||
           rounds_down_to(program->executable.path ? program->executable.entry : NO_ADDRESS, low) ||
           rounds_down_to(symbols_address_of(&program->symbols, "_start"), low);
}

/* glibc samples up to the symbol etext, rounded up. Returns NO_ADDRESS if there is no etext. */
static uint64_t glibc_high_pc(const struct program *program)
{
    uint64_t etext = symbols_address_of(&program->symbols, "etext");
    return etext == NO_ADDRESS ? etext : etext + -etext % GLIBC_ROUNDING;
}

/* Before 2.27, glibc wrote the run-time addresses of a position-independent executable. This
 * subtracts the load address from such records and returns it. For any others, it returns 0. */
static uint64_t remove_bias(const struct program *program, struct records *records)
{
    /* With only a listing, a low entry point is the sign of a position-independent executable. */
    bool is_pie = program->executable.path
                      ? program->executable.is_pie
                      : symbols_address_of(&program->symbols, "_start") < 1024 * 1024UL;
    if (!is_pie || records->histograms.count != 1)
        return 0;
    struct histogram *histogram = records->histograms.items;
    uint64_t bias = histogram->high - glibc_high_pc(program);
    /* A load address is a multiple of a page, and must explain both ends of the histogram. */
    if (histogram->high <= glibc_high_pc(program) || bias % PAGE_BYTES || bias > histogram->low ||
        !is_glibc_low_pc(program, histogram->low - bias))
        return 0;
    histogram->low -= bias;
    histogram->high -= bias;
    array_each (call, &records->calls) {
        call->from -= bias;
        call->self -= bias;
    }
    array_each (block, &records->blocks)
        block->address -= bias;
    return bias;
}

static bool overlaps_code(const struct program *program, const struct histogram *histogram)
{
    const struct symbol *last =
        histogram->high ? symbols_at_or_below(&program->symbols, histogram->high - 1) : NULL;
    if (last && (last->end == NO_ADDRESS ? last->start + 1 : last->end) > histogram->low)
        return true;
    return executable_section(&program->executable, histogram->low) != NULL;
}

/* Fails if the histograms cover none of the code, or if one starts where glibc starts in this
 * program but none ends where glibc ends. Otherwise sets `fit->exact`. */
static bool check_histograms(const struct program *program, const struct records *records,
                             const char *name, struct fit *fit, struct error *error)
{
    uint64_t high = glibc_high_pc(program);
    const struct histogram *from_start = NULL;
    bool reaches_end = false;
    bool overlaps = false;
    array_each (histogram, &records->histograms) {
        from_start = is_glibc_low_pc(program, histogram->low) ? histogram : from_start;
        reaches_end |= histogram->high == high;
        overlaps |= overlaps_code(program, histogram);
    }
    if (records->histograms.count && !overlaps)
        return fail(error,
                    "%s does not match %s: it samples 0x%" PRIx64 " to 0x%" PRIx64
                    ", where the program has no code",
                    name, program_name(program), records->histograms.items->low,
                    records->histograms.items->high);
    if (from_start && high != NO_ADDRESS && !reaches_end)
        return fail(error,
                    "%s does not match %s: the code that ran ends at 0x%" PRIx64
                    ", not at 0x%" PRIx64 "; it is from another program or build",
                    name, program_name(program), from_start->high, high);
    fit->exact = from_start && reaches_end;
    return true;
}

size_t program_count_stray_arcs(const struct program *program, const struct records *records)
{
    size_t strays = 0;
    array_each (call, &records->calls)
        strays += !symbols_at(&program->symbols, call->self);
    return strays;
}

static bool check_fit(const struct program *program, struct records *records, const char *name,
                      struct fit *fit, struct error *error)
{
    const struct executable *executable = &program->executable;
    struct layout layout = {executable->address_bytes, executable->order};
    if (executable->path &&
        (records->layout.width != layout.width || records->layout.order != layout.order))
        return fail(error, "%s does not match %s: it is from a %s program, not a %s one", name,
                    executable->path, layout_name(records->layout), layout_name(layout));

    *fit = (struct fit){.bias = remove_bias(program, records)};
    if (!check_histograms(program, records, name, fit, error))
        return false;
    if (!records->histograms.count && records->calls.count &&
        program_count_stray_arcs(program, records) == records->calls.count)
        return fail(error, "%s does not match %s: none of its calls leads to a procedure", name,
                    program_name(program));
    return true;
}

bool program_read_records(const struct program *program, struct bytes file, const char *name,
                          struct records *records, struct fit *fit, struct error *error)
{
    const struct executable *executable = &program->executable;
    struct layout layout = {program->symbols.address_digits > 8 ? 8 : 4, ENDIAN_LITTLE};
    if (executable->path)
        layout = (struct layout){executable->address_bytes, executable->order};
    if (!records_parse(records, file, name, layout, executable->path != NULL, error))
        return false;
    if (check_fit(program, records, name, fit, error))
        return true;
    records_free(records);
    return false;
}

/* glibc rounds a return address down, so the real one is less than this many bytes above an arc's
 * `from`. */
static uint64_t return_window_bytes(size_t width)
{
    return 2 * width;
}

/* Searches the possible return addresses for one that follows a direct x86 call to the callee.
 * Returns the address of the call's last byte, or NO_ADDRESS. */
static uint64_t find_direct_call(const struct executable *executable, uint64_t from, size_t width,
                                 const struct symbol *callee)
{
    for (uint64_t i = 0; executable->is_x86 && callee && i < return_window_bytes(width); i++) {
        uint64_t start = from + i - X86_CALL_BYTES;
        const struct section *section = executable_section(executable, start);
        if (!section || !section->bytes || section->end - start < X86_CALL_BYTES)
            continue;
        const unsigned char *code = section->bytes + (start - section->start);
        int32_t distance = (int32_t)read_unsigned(code + 1, 4, ENDIAN_LITTLE);
        if (code[0] == X86_CALL && from + i + (uint64_t)distance == callee->start)
            return from + i - 1;
    }
    return NO_ADDRESS;
}

uint64_t program_call_site(const struct program *program, uint64_t from, size_t width,
                           const struct symbol *callee)
{
    const struct symbols *symbols = &program->symbols;
    uint64_t site = find_direct_call(&program->executable, from, width, callee);
    if (site != NO_ADDRESS && symbols_at(symbols, site))
        return site;
    size_t next = symbols_first_after(symbols, from);
    bool is_in_symbol = next && from < symbols->code.items[next - 1].end;
    if (is_in_symbol || next == symbols->code.count)
        return from;
    /* Rounding down may have moved the address into the padding before the caller. */
    uint64_t start = symbols->code.items[next].start;
    return start - from < return_window_bytes(width) ? start : from;
}

const struct symbol *program_caller(const struct program *program, uint64_t from, size_t width,
                                    const struct symbol *callee)
{
    /* Usually one procedure holds all possible return addresses, so no code need be read. */
    const struct symbol *caller = symbols_at(&program->symbols, from);
    if (caller && caller->start < from && caller->end - from >= return_window_bytes(width))
        return caller;
    return symbols_at(&program->symbols, program_call_site(program, from, width, callee));
}
