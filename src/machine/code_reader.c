#include "machine/code_reader.h"

#include "base/array.h"
#include "base/error.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/watch.h"
#include "model/profile.h"
#include "symbols/symbols.h"

enum { MAX_INSTRUCTION_BYTES = 16, BYTES_WITHOUT_SYMBOL = 64 };

typedef ARRAY(struct address_range) range_list;

static const struct code_file *current_file(const struct code_reader *reader)
{
    return &reader->profile->instructions->files.items[reader->file];
}

static const char *current_path(const struct code_reader *reader)
{
    return profile_text(reader->profile, current_file(reader)->path);
}

static bool check_file_is_usable(struct code_reader *reader)
{
    const struct profile *profile = reader->profile;
    const struct code_file *file = current_file(reader);
    if (file->path)
        return watch_check_file(&profile->instructions->watch, reader->file, &reader->why_not);
    return fail(&reader->why_not, "%s %s",
                file->module ? path_basename(profile_text(profile, file->module)) : "the program",
                profile_text(profile, file->why_no_path));
}

void code_reader_open(struct code_reader *reader, const struct profile *profile, uint32_t file)
{
    *reader = (struct code_reader){profile, .file = file};
    const char *debug_path = profile_text(profile, current_file(reader)->debug_path);
    if (check_file_is_usable(reader))
        reader->binary =
            binary_open(current_path(reader), *debug_path ? debug_path : NULL, profile->names);
}

void code_reader_close(struct code_reader *reader)
{
    if (reader->binary)
        binary_close(reader->binary);
    disassembly_free(&reader->disassembly);
    *reader = (struct code_reader){0};
}

struct address_range code_reader_symbol_range(const struct code_reader *reader,
                                              const struct instruction *instruction)
{
    uint64_t address = instruction->address;
    const struct symbol *symbol =
        reader->binary ? symbols_at(binary_symbols(reader->binary), address) : NULL;
    return symbol && symbol->end != NO_ADDRESS
               ? (struct address_range){symbol->start, symbol->end}
               : (struct address_range){address, address + BYTES_WITHOUT_SYMBOL};
}

static int by_start(const void *left, const void *right)
{
    return COMPARE(((const struct address_range *)left)->start,
                   ((const struct address_range *)right)->start);
}

static void join_ranges(range_list *ranges, uint64_t max_gap)
{
    array_sort(ranges, by_start);
    size_t kept = 0;
    array_each (range, ranges) {
        struct address_range *last = kept ? &ranges->items[kept - 1] : NULL;
        if (!last || (range->start > last->end && range->start - last->end > max_gap))
            ranges->items[kept++] = *range;
        else if (range->end > last->end)
            last->end = range->end;
    }
    ranges->count = kept;
}

/* Ranges that are closer than this are read together: objdump decodes about this many bytes in the
 * time that it needs to start on this file. */
static uint64_t gap_worth_reading(const struct code_reader *reader)
{
    enum { MIN_GAP = 8192, FILE_BYTES_PER_GAP_BYTE = 1000 };
    uint64_t file_size = reader->profile->instructions->watch.files.items[reader->file].state.size;
    return MIN_GAP + file_size / FILE_BYTES_PER_GAP_BYTE;
}

/* Refuses a binary in which many measured addresses lie in the middle of an operation. A few may,
 * as after a jump over a lock prefix. */
static void check_build(struct code_reader *reader, const id_list *instructions)
{
    size_t misaligned = 0;
    array_each (id, instructions) {
        struct operation_span span =
            code_reader_span(reader, &reader->profile->instructions->all.items[*id]);
        misaligned += span.first == span.end;
    }
    size_t tolerated = instructions->count / 8 + 1;
    if (misaligned > tolerated)
        fail(&reader->why_not, "%s is not the build that was measured", current_path(reader));
}

bool code_reader_read(struct code_reader *reader, const id_list *instructions,
                      enum code_extent extent, const struct progress *progress, struct error *error)
{
    disassembly_free(&reader->disassembly);
    reader->why_not = (struct error){0};
    if (!check_file_is_usable(reader))
        return true;
    struct progress_meter meter = {progress, "disassembling", error, .fraction = -1};
    if (!meter_report(&meter))
        return false;
    range_list ranges = {0};
    array_each (id, instructions) {
        const struct instruction *each = &reader->profile->instructions->all.items[*id];
        struct address_range range = code_reader_symbol_range(reader, each);
        uint64_t needed_end = each->address + each->bin_size + MAX_INSTRUCTION_BYTES;
        range.end = extent == UP_TO_INSTRUCTIONS && needed_end < range.end ? needed_end : range.end;
        array_push(&ranges, range);
    }
    join_ranges(&ranges, extent == UP_TO_INSTRUCTIONS ? gap_worth_reading(reader) : 0);
    for (size_t at = 0; at < ranges.count && !failed(error) && !failed(&reader->why_not); at++)
        objdump_read(&reader->disassembly, current_path(reader), ranges.items[at], &meter,
                     &reader->why_not);
    array_free(&ranges);
    if (!failed(error) && current_file(reader)->is_unverified)
        check_build(reader, instructions);
    if (failed(error) || failed(&reader->why_not))
        disassembly_free(&reader->disassembly);
    return !failed(error);
}

struct operation_span code_reader_span(const struct code_reader *reader,
                                       const struct instruction *instruction)
{
    uint64_t size = instruction->bin_size ? instruction->bin_size : 1;
    return (struct operation_span){
        disassembly_find(&reader->disassembly, instruction->address),
        disassembly_find(&reader->disassembly, instruction->address + size)};
}
